import { ALL_QUEUE } from '../../core/model/study.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { counted, listNames } from '../../core/util/plural.ts';
import type { Connection } from '../sqlite/connection.ts';
import { listRatersWithPackets } from './transfers.ts';
import { listTurns } from './turns.ts';

/**
 * Runs `remove`, and throws if that takes a trajectory from a plan or sample that is out in a
 * packet. Its label would come back to no sample. Use it inside a write, which the throw undoes.
 */
export function keepingPackedItems<Result>(
  db: Connection,
  remove: (packed: number[]) => Result,
): Result {
  const packed = listRatersWithPackets(db).flatMap((rater) =>
    listTurns(db, rater).flatMap(({ queue, item }) => (queue === ALL_QUEUE ? [] : { rater, item })),
  );
  const result = remove(packed.map(({ item }) => item));
  const lost = packed.filter(({ item }) => db.count('items WHERE key = ?', item) === 0);
  if (lost.length === 0) return result;
  const items = new Set(lost.map(({ item }) => item)).size;
  const raters = listNames([...new Set(lost.map(({ rater }) => rater))]);
  throw new ConcordError(
    'invalid-request',
    `The import cannot be removed: labels for ${counted(items, 'trajectory')} of it may still come back in packets, from ${raters}. Merge those first, then reassign what is left or remove its plan or queue.`,
  );
}
