import { z } from 'zod';
import { recalibrationMethodSchema } from '../../reports/options.ts';
import { anyJudgeRefSchema } from '../common.ts';

/** Turns the source judge's probability or score into a new probability. */
const curveSchema = z.union([
  /** Platt's: a line in log odds. Its input is a score, or the log odds of a probability. */
  z.object({ intercept: z.number(), slope: z.number() }),
  /** Isotonic: the probability at each knot, with straight lines between knots. */
  z
    .object({ knots: z.array(z.number()).min(1), rates: z.array(z.number().min(0).max(1)) })
    .refine(({ knots, rates }) => knots.length === rates.length, 'Each knot needs one rate.'),
]);

const fitSchema = z.object({
  method: recalibrationMethodSchema,
  /** How many reference answers it was fitted to. */
  labels: z.int().min(0),
  /** Fitted to all of those answers, and used for every task that is in no fold. */
  curve: curveSchema,
  /**
   * The tasks that it was fitted to, as hashes. A fold's tasks get a curve fitted to the other
   * folds, so that no label moves the verdict that is scored against it.
   */
  folds: z.array(z.object({ tasks: z.array(z.string()), curve: curveSchema })),
});

/** Another judge's answers to one yes-or-no question, with a fitted curve or a new threshold. */
export const recalibratedJudgeSchema = z.object({
  kind: z.literal('recalibrated'),
  questions: z.array(z.string().min(1)).length(1),
  source: anyJudgeRefSchema,
  /** Which of the source's numbers it reads. */
  reads: z.enum(['probability', 'score']),
  /** Null leaves the source's number as it is. */
  fit: fitSchema.nullable(),
  /** The answer is the positive option from this number up. It applies after the fit. */
  threshold: z.number(),
});

export type RecalibratedJudge = z.infer<typeof recalibratedJudgeSchema>;
export type RecalibrationCurve = z.infer<typeof curveSchema>;

/** What a report offers to save: a method of fitting, or a threshold that the reader chose. */
export const recalibrationChoiceSchema = z.union([
  recalibrationMethodSchema,
  z.object({ threshold: z.number() }),
]);

export type RecalibrationChoice = z.infer<typeof recalibrationChoiceSchema>;

export const RECALIBRATION_NAMES = { platt: 'Platt', isotonic: 'isotonic' } as const;
