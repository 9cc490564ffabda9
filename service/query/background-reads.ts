import { setTimeout as pause } from 'node:timers/promises';
import { readRevisions } from '../../db/changes/revisions.ts';
import { lastKey } from '../../db/items/items.ts';
import { indexMore, lastIndexed } from '../../db/query/search.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { paceOf } from '../runtime/pace.ts';
import type { Catalog } from './catalog.ts';

/** The longest that a chore holds the service's one thread at a time. */
const TURN_MS = 15;
/** Reading ahead waits this long, so that it takes nothing from drawing the first screen. */
const FIRST_SCREEN_MS = 400;

interface Work {
  /** From being woken to the first turn. */
  delayMs?: number;
  isDue(): boolean;
  advance(milliseconds: number): void;
}

/** Work that makes later calls quicker, done in short turns between other calls. */
class BackgroundRead {
  private readonly db: Connection;
  private readonly work: Work;
  private isAwake = false;

  constructor(db: Connection, work: Work) {
    this.db = db;
    this.work = work;
  }

  wake(): void {
    if (!this.isAwake) void this.run();
  }

  private async run(): Promise<void> {
    const pace = paceOf(this.db);
    this.isAwake = true;
    try {
      if (this.work.delayMs) await pause(this.work.delayMs, undefined, { ref: false });
      while (this.work.isDue()) {
        await pace.takeTurn((milliseconds) => this.work.advance(Math.min(milliseconds, TURN_MS)));
      }
    } catch {
      // A closed, locked or full study makes the Library slower, not wrong. The next call tries again.
    } finally {
      this.isAwake = false;
    }
  }
}

/** Not once the user has gone on to label, nor while an import would outdate what is read. */
function readingAhead(catalog: Catalog): Work {
  const { db } = catalog;
  const next = () => Object.values(catalog.slowColumns).find(({ isDone }) => !isDone);
  const isCurrent = () => readRevisions(db).items === catalog.revisions.items;
  return {
    delayMs: FIRST_SCREEN_MS,
    isDue: () => !paceOf(db).isLabeling && isCurrent() && next() !== undefined,
    advance: (milliseconds) => next()?.advance(milliseconds),
  };
}

function indexing(db: Connection): Work {
  return {
    isDue: () => lastIndexed(db) < lastKey(db),
    advance: (milliseconds) => indexMore(db, milliseconds),
  };
}

const reads = new WeakMap<Catalog, BackgroundRead[]>();

/** Has the slow columns read, and the search index catch up, in the background. */
export function catchUp(catalog: Catalog): void {
  const { db } = catalog;
  const own =
    reads.get(catalog) ??
    [readingAhead(catalog), indexing(db)].map((work) => new BackgroundRead(db, work));
  reads.set(catalog, own);
  for (const read of own) read.wake();
}
