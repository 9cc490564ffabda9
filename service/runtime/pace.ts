import { setImmediate as letOthersRun, setTimeout as pause } from 'node:timers/promises';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Gradual, type Steps } from './gradual.ts';

/** Long turns make fewer commits. Short ones keep a rater's next key from waiting. */
const TURN_MS = { alone: 100, besideRater: 6 };
/** One call is followed by others, and by a frame that needs the processor. */
const QUIET_MS = 50;
/** A script that calls without a break must not hold background work up for ever. */
const LONGEST_WAIT_MS = 250;
const RATER_AWAY_MS = 300_000;
const PROMPT_TURN_MS = 15;
/**
 * A turn overruns when SQLite folds its log or merges its index. For each millisecond of that, the
 * work rests for this many, so that few of a rater's keys meet such a turn.
 */
const REST_FOR_OVERRUN = 6;

interface Clock {
  now(): number;
  pause(milliseconds: number): Promise<void>;
}

/** Shares the service's one thread between a person's calls and long work on the same study. */
export class Pace {
  private readonly clock: Clock;
  private lastCall = Number.NEGATIVE_INFINITY;
  private lastLabeling = Number.NEGATIVE_INFINITY;
  /** Since the last label, the user has been at something else, and may be waiting for the work. */
  private isWatched = false;
  private restEnds = Number.NEGATIVE_INFINITY;

  constructor(clock: Clock = { now: () => performance.now(), pause }) {
    this.clock = clock;
  }

  noteCall(kind: 'labeling' | 'browsing'): void {
    this.lastCall = this.clock.now();
    this.isWatched = kind === 'browsing';
    if (kind === 'labeling') this.lastLabeling = this.lastCall;
  }

  noteJobStart(): void {
    this.isWatched = true;
  }

  get isBesideRater(): boolean {
    return this.clock.now() - this.lastLabeling < RATER_AWAY_MS;
  }

  get isLabeling(): boolean {
    return this.isBesideRater && !this.isWatched;
  }

  /** Does one turn of background work, which is told how long it has, once its time has come. */
  async takeTurn(work: (milliseconds: number) => void): Promise<void> {
    await this.giveWay();
    const allowed = this.isBesideRater ? TURN_MS.besideRater : TURN_MS.alone;
    const deadline = this.clock.now() + allowed;
    work(allowed);
    const now = this.clock.now();
    this.restEnds = now + REST_FOR_OVERRUN * (now - deadline);
  }

  private async giveWay(): Promise<void> {
    const deadline = this.clock.now() + LONGEST_WAIT_MS;
    await letOthersRun();
    for (;;) {
      const ready = Math.max(this.lastCall + QUIET_MS, this.isLabeling ? this.restEnds : 0);
      const wait = Math.min(ready, deadline) - this.clock.now();
      if (wait <= 0) return;
      await this.clock.pause(wait);
    }
  }
}

const paces = new WeakMap<Connection, Pace>();

export function paceOf(db: Connection): Pace {
  const pace = paces.get(db) ?? new Pace();
  paces.set(db, pace);
  return pace;
}

/** Runs a job to its end, and gives way to the study's other calls where it yields. */
export async function takeTurns(db: Connection, steps: Steps<void>): Promise<void> {
  const pace = paceOf(db);
  const work = new Gradual(() => steps);
  pace.noteJobStart();
  while (!work.isDone) await pace.takeTurn((milliseconds) => work.advance(milliseconds));
}

/** The same for work that follows someone's typing. It lets calls through, and waits for no lull. */
export async function takePromptTurns(steps: Steps<void>): Promise<void> {
  const work = new Gradual(() => steps);
  work.advance(PROMPT_TURN_MS);
  while (!work.isDone) {
    await letOthersRun();
    work.advance(PROMPT_TURN_MS);
  }
}
