import type { Exposure } from '../../core/model/label.ts';
import type { ReportCell } from '../../core/query/query.ts';
import { selectItems } from '../../core/reports/select-items.ts';
import { isRevealingKey } from '../../db/labels/implied-exposures.ts';
import { listKeysOfIds } from '../../db/library/library.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyTask } from '../runtime/task.ts';
import type { Found } from './resolve.ts';

/** What being behind a count says of a trajectory. Any other kind depends on labels and verdicts. */
const REVEALED_BY: Partial<Record<ReportCell['selection']['kind'], Exposure[]>> = {
  all: [],
  excluded: ['labels'],
  reference: ['labels'],
  agreement: ['labels'],
  pair: ['labels'],
  confused: ['labels'],
  sample: ['labels'],
  failed: ['verdicts'],
  verdicts: ['verdicts'],
};

function usesRevealingField(db: Connection, { options, selection }: ReportCell): boolean {
  if ('slice' in selection && selection.slice) return true;
  return [
    ...options.filters.map(({ field }) => field),
    selection.group === undefined ? null : options.groupBy,
    'row' in selection ? selection.row?.by : null,
  ].some((field) => field?.kind === 'metadata' && isRevealingKey(db, field.key));
}

/** The trajectories behind a count, found by the code that made the count. */
export function findCell(cell: ReportCell, { db }: StudyTask): Omit<Found, 'name'> {
  const { options, selection } = cell;
  const ids = selectItems(loadDataset(db), options, selection);
  const reveals = [...(REVEALED_BY[selection.kind] ?? (['labels', 'verdicts'] as const))];
  if (usesRevealingField(db, cell)) reveals.push('revealing');
  return { keys: Int32Array.from(listKeysOfIds(db, ids)), reveals };
}
