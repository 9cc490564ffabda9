import { setImmediate as letOthersRun, setTimeout as pause } from 'node:timers/promises';
import type { Connection } from '../db/connection.ts';

/** Long turns make fewer commits. Short ones keep a rater's next key from waiting. */
const TURN_MS = { alone: 100, besideRater: 6 };
/** One call is followed by others, and by a frame that needs the processor. */
const QUIET_MS = 50;
/** A script that calls without a break must not hold background work up for ever. */
const LONGEST_WAIT_MS = 250;
const AWAY_MS = { rater: 300_000, otherProgram: 60_000 };
/** Another program only tries the lock now and then, so it must often find it free. */
const BREAK = { ms: 12, everyMs: 100 };

/** Shares a study, and the service's one thread, between a person's calls and long work. */
class Pace {
  private readonly db: Connection;
  private lastCall = Number.NEGATIVE_INFINITY;
  private lastLabeling = Number.NEGATIVE_INFINITY;
  private lastOutsideCommit = Number.NEGATIVE_INFINITY;
  private lastBreak = performance.now();
  private dataVersion: unknown;

  constructor(db: Connection) {
    this.db = db;
  }

  noteCall(kind: 'labeling' | 'browsing'): void {
    this.lastCall = performance.now();
    if (kind === 'labeling') this.lastLabeling = this.lastCall;
  }

  get isBesideRater(): boolean {
    return performance.now() - this.lastLabeling < AWAY_MS.rater || this.isShared;
  }

  /** How long background work may hold the thread at a time. */
  get turnMs(): number {
    return this.isBesideRater ? TURN_MS.besideRater : TURN_MS.alone;
  }

  /** Resolves when background work may take its next turn. */
  async giveWay(): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    this.noteOutsideCommits();
    if (this.isShared || performance.now() - this.lastBreak > BREAK.everyMs) {
      await pause(BREAK.ms);
      this.lastBreak = performance.now();
    } else await letOthersRun();
    for (;;) {
      const wait = Math.min(this.lastCall + QUIET_MS, deadline) - performance.now();
      if (wait <= 0) return;
      await pause(wait);
    }
  }

  /** As when someone labels in the window while the command line imports. */
  private get isShared(): boolean {
    return performance.now() - this.lastOutsideCommit < AWAY_MS.otherProgram;
  }

  private noteOutsideCommits(): void {
    const version = this.db.pragma('data_version');
    if (version !== (this.dataVersion ?? version)) this.lastOutsideCommit = performance.now();
    this.dataVersion = version;
  }
}

const paces = new WeakMap<Connection, Pace>();

export function paceOf(db: Connection): Pace {
  const pace = paces.get(db) ?? new Pace(db);
  paces.set(db, pace);
  return pace;
}
