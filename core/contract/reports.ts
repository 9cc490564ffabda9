import { z } from 'zod';
import type { JudgeRef } from '../judges/common.ts';
import { recalibrationChoiceSchema } from '../judges/recalibrated/definition.ts';
import { viewSchema } from '../reports/document/model.ts';
import { reportOptionsSchema } from '../reports/options.ts';
import { selectionSchema } from '../reports/selection.ts';
import type { Facet, Report } from '../reports/types.ts';
import { asRater, inStudy, takes } from './define.ts';

const ofReport = { ...inStudy, options: reportOptionsSchema.prefault({}) };

export const reportMethods = {
  /** A newer request from the same `sender` fails those of its requests that have not yet begun. */
  'report.build': takes({ ...ofReport, sender: z.string().optional() })
    .needs('lead')
    .returns<Report>(),
  /**
   * The ids of the items behind a count of the report that these options give. A blind study
   * withholds them. In any other, what put an item in the list counts as shown to the rater.
   */
  'report.select': takes({ ...ofReport, ...asRater, selection: selectionSchema })
    .needs('lead')
    .returns<string[]>(),
  'report.facets': takes(inStudy).needs('lead').returns<Facet[]>(),
  /** The path's extension chooses the format. Without `question`, it covers every question. */
  'report.export': takes({
    ...ofReport,
    path: z.string().min(1),
    /** For a study that only stands in for a file, so that the export says what it lacks. */
    reading: z.object({ rejected: z.int(), warnings: z.array(z.string()) }).optional(),
    question: z.string().optional(),
    /** Writes only this panel's figure, as SVG and as the screen shows it. */
    figure: z.object({ page: z.string(), title: z.string(), view: viewSchema }).optional(),
  })
    .needs('owner')
    .returns(),
  /** Saves a new judge, which has a verdict at once wherever `judge` has one. */
  'report.saveRecalibration': takes({
    ...ofReport,
    question: z.string(),
    judge: z.string(),
    method: recalibrationChoiceSchema,
  })
    .needs('lead')
    .returns<JudgeRef>(),
};
