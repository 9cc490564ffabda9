import { z } from 'zod';
import { reportOptionsSchema } from '../reports/options.ts';
import { selectionSchema } from '../reports/selection.ts';
import { conditionsSchema, hasConditions } from './conditions.ts';

/** The trajectories behind one count of a report. They are worked out afresh as the study changes. */
const reportCellSchema = z.object({
  title: z.string(),
  options: reportOptionsSchema.prefault({}),
  selection: selectionSchema,
});

/** The one way to choose trajectories. An item must meet every part, so `{}` is the whole study. */
export const querySchema = conditionsSchema.extend({
  cell: reportCellSchema.optional(),
  /** The ids of rows that were picked by hand, to keep or to leave out. */
  only: z.array(z.string()).optional(),
  except: z.array(z.string()).optional(),
});

export const sortSchema = z.object({ field: z.string(), descending: z.boolean().default(false) });

export type ReportCell = z.output<typeof reportCellSchema>;
export type Query = z.output<typeof querySchema>;
export type QuerySort = z.output<typeof sortSchema>;

export function isEverything(query: Query): boolean {
  return !(hasConditions(query) || query.cell || query.only || query.except?.length);
}
