import { z } from 'zod';
import type { JudgeRef } from '../judges/common.ts';
import { recalibrationChoiceSchema } from '../judges/recalibrated/definition.ts';
import { viewSchema } from '../reports/document/model.ts';
import { reportOptionsSchema } from '../reports/options.ts';
import { PAGE_IDS, type PageReport } from '../reports/page-reports.ts';
import type { Facet, Report } from '../reports/types.ts';
import { inStudy, takes } from './define.ts';

const withOptions = { ...inStudy, options: reportOptionsSchema.prefault({}) };
/** `asOf` comes from a page, and asks for the same data though the study has changed since. */
const ofReport = { ...withOptions, asOf: z.string().optional() };
const pageSchema = z.enum(PAGE_IDS);

export interface BuiltPage {
  figures: PageReport;
  /** All that the report could be about, in the rubric's order. */
  questions: { id: string; title: string }[];
  asOf: string;
}

export const reportMethods = {
  /** Without a question, the page is about the leading one. */
  'report.page': takes({
    ...withOptions,
    page: pageSchema,
    question: z.string().nullable().default(null),
  })
    .needs('lead')
    .returns<BuiltPage>(),
  /** A paragraph for a paper. */
  'report.methods': takes({ ...withOptions, question: z.string() })
    .needs('lead')
    .returns<string>(),
  'report.build': takes(ofReport).needs('lead').returns<Report>(),
  'report.facets': takes(inStudy).needs('lead').returns<Facet[]>(),
  /** The path's extension chooses the format. Without `question`, it covers every question. */
  'report.export': takes({
    ...ofReport,
    path: z.string().min(1),
    /** For a study that only stands in for a file, so that the export says what it lacks. */
    reading: z.object({ rejected: z.int(), warnings: z.array(z.string()) }).optional(),
    question: z.string().optional(),
    /** Writes only this panel's figure, as SVG and as the screen shows it. */
    figure: z.object({ page: pageSchema, title: z.string(), view: viewSchema }).optional(),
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
