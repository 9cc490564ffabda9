import { setTimeout as pause } from 'node:timers/promises';
import type { Connection } from '../../db/connection.ts';
import { paceOf } from '../pace.ts';

/** The longest that a chore holds the service's one thread at a time. */
const TURN_MS = 15;

interface Work {
  /** From being woken to the first turn. */
  delayMs?: number;
  isDue(): boolean;
  advance(milliseconds: number): void;
}

/** Work that makes later calls quicker, done in short turns between other calls. */
export class Chore {
  private readonly db: Connection;
  private readonly work: Work;
  private isAwake = false;

  constructor(db: Connection, work: Work) {
    this.db = db;
    this.work = work;
  }

  wake(): void {
    if (!this.isAwake) void this.catchUp();
  }

  private async catchUp(): Promise<void> {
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
