import { z } from 'zod';
import { conditionsSchema } from '../query/conditions.ts';

/** What a report can be grouped or broken down by. */
export const fieldSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run') }),
  /** Its values are queue ids. It keeps what the queue stands for, and only the labels made in it. */
  z.object({ kind: z.literal('queue') }),
  /** An item whose value is a list has each member of it. */
  z.object({ kind: z.literal('metadata'), key: z.string() }),
]);

/** Numbers and booleans are given as text. Null is "has none"; for a queue, imported labels. */
export const fieldValueSchema = z.string().nullable();

export const recalibrationMethodSchema = z.enum(['platt', 'isotonic']);

export const reportOptionsSchema = z.object({
  /** The service refuses one that depends on labels or verdicts. */
  query: conditionsSchema.prefault({}),
  groupBy: fieldSchema.nullable().default(null),
  seed: z.int().min(0).max(0xffff_ffff).default(1),
  /** The alternative annotator test's allowance: 0.2 for experts, 0.15 skilled, 0.1 crowds. */
  epsilon: z.number().min(0).max(1).default(0.2),
  /**
   * How the items with imported labels were chosen: as a simple random sample of all items, at
   * random within groups such as runs or verdicts, as a separate validation set that was picked
   * without the judge, or by hand.
   */
  importedSelection: z
    .enum(['unknown', 'random', 'stratified', 'validation', 'hand-picked'])
    .default('unknown'),
  /** Count these labels even where better ones exist. */
  includeNotBlind: z.boolean().default(false),
  includeHandPicked: z.boolean().default(false),
  /** Agreement and judges' figures describe the labelled items as they are, whatever their chances. */
  unweighted: z.boolean().default(false),
});

export type ReportField = z.infer<typeof fieldSchema>;
export type FieldValue = z.infer<typeof fieldValueSchema>;
export type RecalibrationMethod = z.infer<typeof recalibrationMethodSchema>;
/** Every option has a default, so `{}` will do. */
export type ReportOptions = z.input<typeof reportOptionsSchema>;
export type ResolvedOptions = z.output<typeof reportOptionsSchema>;

export function isByChance(selection: ResolvedOptions['importedSelection']): boolean {
  return selection === 'random' || selection === 'stratified';
}
