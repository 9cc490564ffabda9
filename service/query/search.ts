import { lastKey } from '../../db/items/items.ts';
import { lastIndexed, lookUp, matchesAll, readSearchable, scan } from '../../db/query/search.ts';
import type { SearchTerm } from '../../db/query/search-text.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { takePromptTurns } from '../runtime/pace.ts';

const SCAN_STEP = 2000;

/** The keys of the items that match every term. What the index has not reached yet is read. */
export async function findItems(db: Connection, terms: SearchTerm[]): Promise<number[]> {
  const phrases = terms.flatMap(({ phrase }) => phrase ?? []);
  const inexact = terms.filter(({ isExact }) => !isExact);
  const [covered, candidates, last] = db.read(() =>
    phrases.length > 0 ? [lastIndexed(db), lookUp(db, phrases), lastKey(db)] : [0, [], lastKey(db)],
  );
  const found = inexact.length === 0 ? candidates : [];
  function* check(keys: number[], against: SearchTerm[]): Generator<void> {
    for (const key of keys) {
      if (matchesAll(readSearchable(db, key), against)) found.push(key);
      yield;
    }
  }
  function* search(): Generator<void> {
    if (inexact.length > 0) yield* check(candidates, inexact);
    const [needle = ''] = terms.map((term) => term.needle).sort((a, b) => b.length - a.length);
    for (let after = covered; after < last; after += SCAN_STEP) {
      yield* check(scan(db, needle, after, after + SCAN_STEP), terms);
      yield;
    }
  }

  await takePromptTurns(search());
  return found;
}
