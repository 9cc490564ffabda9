import { findItem, lastKey } from '../../db/items/items.ts';
import { lastIndexed, lookUp, matchesAll, readSearchable, scan } from '../../db/query/search.ts';
import { parseSearch } from '../../db/query/search-text.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyTask } from '../runtime/task.ts';

/** A cancelled task stops between queries, so none reads more than these. */
const SCAN_STEP = 2000;

/** Whether the index alone answers a search, so that no transcript is read. */
export function isIndexed(db: Connection, search: string): boolean {
  return parseSearch(search).every(({ isExact }) => isExact) && lastIndexed(db) >= lastKey(db);
}

/** The keys of the items that match every term, or have it as their id. */
export function findItems(search: string, { db }: Pick<StudyTask, 'db'>): Int32Array {
  const terms = parseSearch(search);
  const phrases = terms.flatMap(({ phrase }) => phrase ?? []);
  const inexact = terms.filter(({ isExact }) => !isExact);
  const [indexed, candidates] =
    phrases.length > 0 ? [lastIndexed(db), lookUp(db, phrases)] : [0, []];
  const found = candidates.filter(
    (key) => inexact.length === 0 || matchesAll(readSearchable(db, key), inexact),
  );

  const [needle = ''] = terms.map((term) => term.needle).sort((a, b) => b.length - a.length);
  for (let after = indexed, last = lastKey(db); after < last; after += SCAN_STEP) {
    const keys = scan(db, needle, after, after + SCAN_STEP);
    found.push(...keys.filter((key) => matchesAll(readSearchable(db, key), terms)));
  }
  const named = findItem(db, search.trim());
  if (named && !found.includes(named.key)) found.push(named.key);
  return Int32Array.from(found);
}
