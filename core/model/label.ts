import { z } from 'zod';
import { listNames } from '../util/plural.ts';

/** Steps are numbered from 1 everywhere: in the window, in the study and in exports. */
export const stepNumberSchema = z.int().min(1);

/** An option id or free text, a set of option ids (which may be empty), or a step number. */
export const valueSchema = z.union([z.string(), z.array(z.string()), stepNumberSchema]);

/** An unanswered question has no `Answer`, which differs from an answer of "cannot tell". */
export const answerSchema = z.object({
  question: z.string(),
  /** Only for a question that is asked of each step. */
  step: stepNumberSchema.optional(),
  /** Null is "cannot tell". */
  value: valueSchema.nullable(),
});

export const evidenceSchema = z.object({
  step: stepNumberSchema,
  /** A JSON Pointer into the step, such as `/text` or `/toolCalls/0/result`. */
  field: z.string(),
  /** Offsets count Unicode code points, as Python's slices do. The end is exclusive. */
  start: z.int().min(0),
  end: z.int().min(1),
  quote: z.string(),
});

/** The content of a draft or of a submitted label. */
export const labelContentSchema = z.object({
  answers: z.array(answerSchema),
  evidence: z.array(evidenceSchema).default([]),
  note: z.string().default(''),
  flagged: z.boolean().default(false),
});

/** What can sway a rater: judges' verdicts, other raters' labels, and a log's revealing fields. */
export const exposureSchema = z.enum(['verdicts', 'labels', 'revealing']);

export type Value = z.infer<typeof valueSchema>;
export type Answer = z.infer<typeof answerSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type LabelContent = z.infer<typeof labelContentSchema>;
export type Exposure = z.infer<typeof exposureSchema>;

const EXPOSURES: Record<Exposure, string> = {
  verdicts: 'the verdicts',
  labels: 'other raters’ labels',
  revealing: 'the log’s revealing fields',
};

export function describeExposures(shown: Exposure[]): string {
  return listNames(shown.map((what) => EXPOSURES[what]));
}

/**
 * An adjudication decides the reference and takes no part in agreement. Labels on practice items
 * and hidden repeats measure only the rater.
 */
export const roleSchema = z.enum(['rating', 'adjudication', 'practice', 'repeat']);

export type Role = z.infer<typeof roleSchema>;

/** The roles whose answers are about the trajectory, and so reach reports and exports. */
export type CountedRole = Extract<Role, 'rating' | 'adjudication'>;

export const EMPTY_LABEL: LabelContent = { answers: [], evidence: [], note: '', flagged: false };

/** `void` takes a blind label out of the figures as a slip. Its note is the reason. */
export const actionSchema = z.enum(['label', 'skip', 'undo', 'void']);

/** One thing that one rater did to one item. Events are appended and never changed. */
export interface LabelEvent extends LabelContent {
  id: string;
  rater: string;
  role: Role;
  action: z.infer<typeof actionSchema>;
  /** The events that this one replaces. Only these links order events; clocks never do. */
  supersedes: string[];
  /** The id of the rubric version. */
  rubric: string;
  /** What the rater had been shown. Empty for a blind label. */
  shown: Exposure[];
  queue: string | null;
  activeMs: number | null;
}
