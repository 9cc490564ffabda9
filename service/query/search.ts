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

/** One of several threads that share a search. Each reads every nth stretch of `SCAN_STEP` keys. */
interface Share {
  part: number;
  parts: number;
}

export function findShare({ search, ...share }: Share & { search: string }, task: StudyTask) {
  return findItems(search, task, share);
}

/** The keys of the items that match every term, or have it as their id. */
export function findItems(
  search: string,
  { db }: Pick<StudyTask, 'db'>,
  { part, parts }: Share = { part: 0, parts: 1 },
): Int32Array {
  const isMine = (key: number) => Math.floor((key - 1) / SCAN_STEP) % parts === part;
  const terms = parseSearch(search);
  const phrases = terms.flatMap(({ phrase }) => phrase ?? []);
  const inexact = terms.filter(({ isExact }) => !isExact);
  const [indexed, candidates] =
    phrases.length > 0 ? [lastIndexed(db), lookUp(db, phrases)] : [0, []];
  const found = candidates.filter(
    (key) => isMine(key) && (inexact.length === 0 || matchesAll(readSearchable(db, key), inexact)),
  );

  const [needle = ''] = terms.map((term) => term.needle).sort((a, b) => b.length - a.length);
  // The stretches are fixed, because the index may have grown between two threads' snapshots.
  for (let after = part * SCAN_STEP, last = lastKey(db); after < last; after += parts * SCAN_STEP) {
    const end = after + SCAN_STEP;
    const keys = end > indexed ? scan(db, needle, Math.max(after, indexed), end) : [];
    found.push(...keys.filter((key) => matchesAll(readSearchable(db, key), terms)));
  }
  const named = findItem(db, search.trim());
  if (named && !found.includes(named.key)) found.push(named.key);
  return Int32Array.from(found);
}
