import type { CheckedParams } from '../../core/contract/index.ts';
import type { Exposure } from '../../core/model/label.ts';
import { isRevealingKey } from '../../db/labels/implied-exposures.ts';
import { listKeysOfIds } from '../../db/library/library.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Viewer } from './viewer.ts';

type Request = CheckedParams<'report.select'>;

/** What being behind a count says of a trajectory. Any other kind depends on labels and verdicts. */
const GIVEN_AWAY: Partial<Record<Request['selection']['kind'], Exposure[]>> = {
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

function usesRevealingField(db: Connection, { options, selection }: Request): boolean {
  if ('slice' in selection && selection.slice) return true;
  return [
    ...options.filters.map(({ field }) => field),
    selection.group === undefined ? null : options.groupBy,
    'row' in selection ? selection.row?.by : null,
  ].some((field) => field?.kind === 'metadata' && isRevealingKey(db, field.key));
}

/** Refuses in a blind study. Otherwise it records what the list tells the rater who asked for it. */
export async function selectForRater(
  db: Connection,
  request: Request,
  select: () => Promise<string[]>,
): Promise<string[]> {
  const viewer = new Viewer(db, request.rater, true);
  const ids = await select();
  const items = listKeysOfIds(db, ids).map((key) => ({ key }));
  const reveals = [...(GIVEN_AWAY[request.selection.kind] ?? (['labels', 'verdicts'] as const))];
  if (usesRevealingField(db, request)) reveals.push('revealing');
  if (reveals.length > 0) db.write(() => viewer.recordInferable(items, reveals));
  return ids;
}
