import type { Exposure } from '../../core/model/label.ts';
import { hasConditions } from '../../core/query/conditions.ts';
import type { ReportCell } from '../../core/query/query.ts';
import { selectItems } from '../../core/reports/select-items.ts';
import { listKeysOfIds, listRevealingKeys } from '../../db/library/library.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { Found } from '../query/resolve.ts';
import type { StudyTask } from '../runtime/task.ts';
import { resolveForReport } from './narrow-dataset.ts';
import { readPopulation, readReportData } from './report-data.ts';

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

/** Whether the count is of a group, row or slice that a log's revealing field may decide. */
function isSplitByRevealing(db: Connection, { options, selection }: ReportCell): boolean {
  if ('slice' in selection && selection.slice) return true;
  return [
    selection.group === undefined ? null : options.groupBy,
    'row' in selection ? selection.row?.by : null,
  ].some((field) => field?.kind === 'metadata' && listRevealingKeys(db).includes(field.key));
}

/** The trajectories behind a count, found by the code that made the count. */
export function findCell(cell: ReportCell, task: StudyTask): Omit<Found, 'name'> {
  const { options, selection } = cell;
  const ids = selectItems(readPopulation(readReportData(task), options, task), selection);
  const reveals = new Set<Exposure>(REVEALED_BY[selection.kind] ?? ['labels', 'verdicts']);
  if (isSplitByRevealing(task.db, cell)) reveals.add('revealing');
  if (hasConditions(options.query)) {
    for (const each of resolveForReport(options.query, task).reveals.membership) reveals.add(each);
  }
  return { keys: Int32Array.from(listKeysOfIds(task.db, ids)), reveals: [...reveals] };
}
