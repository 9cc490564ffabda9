import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Connection } from '../../db/connection.ts';
import {
  indexMore,
  lastIndexed,
  lastKey,
  lookUp,
  matchesAll,
  readSearchable,
  scan,
} from '../../db/search.ts';
import type { Term } from '../../db/search-text.ts';
import { paceOf } from '../pace.ts';

/** How long background work holds the service's one thread at a time. */
const TURN_MS = 15;
const SCAN_STEP = 2000;

/** The keys of the items that match every term. What the index has not reached yet is read. */
export async function findItems(db: Connection, terms: Term[]): Promise<number[]> {
  const phrases = terms.flatMap(({ phrase }) => phrase ?? []);
  const inexact = terms.filter(({ isExact }) => !isExact);
  const [covered, candidates, last] = db.read(() =>
    phrases.length > 0 ? [lastIndexed(db), lookUp(db, phrases), lastKey(db)] : [0, [], lastKey(db)],
  );
  const pause = pacer();
  const found = inexact.length === 0 ? candidates : [];
  async function check(keys: number[], against: Term[]): Promise<void> {
    for (const key of keys) {
      if (matchesAll(readSearchable(db, key), against)) found.push(key);
      if (pause.isDue()) await pause.take();
    }
  }

  if (inexact.length > 0) await check(candidates, inexact);
  const [needle = ''] = terms.map((term) => term.needle).sort((a, b) => b.length - a.length);
  for (let after = covered; after < last; after += SCAN_STEP) {
    await check(scan(db, needle, after, after + SCAN_STEP), terms);
    if (pause.isDue()) await pause.take();
  }
  return found;
}

function pacer() {
  let began = performance.now();
  return {
    isDue: () => performance.now() - began > TURN_MS,
    async take() {
      await letOthersRun();
      began = performance.now();
    },
  };
}

/** Brings a study's search index up to date in short turns, between other calls. */
export class Indexer {
  private readonly db: Connection;
  private isAwake = false;

  constructor(db: Connection) {
    this.db = db;
  }

  wake(): void {
    if (!this.isAwake) void this.catchUp();
  }

  private async catchUp(): Promise<void> {
    const { db } = this;
    const pace = paceOf(db);
    this.isAwake = true;
    try {
      while (lastIndexed(db) < lastKey(db)) {
        await pace.giveWay();
        indexMore(db, Math.min(pace.turnMs, TURN_MS));
      }
    } catch {
      // A closed, locked or full study makes search slower, not wrong. The next call tries again.
    } finally {
      this.isAwake = false;
    }
  }
}
