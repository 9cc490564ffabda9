import { setImmediate as letOthersRun, setTimeout as pause } from 'node:timers/promises';
import type { Connection } from '../db/connection.ts';

/** Long turns make fewer commits. Short ones keep a rater's next key from waiting. */
const TURN_MS = { alone: 100, besideRater: 6 };
/** One call is followed by others, and by a frame that needs the processor. */
const QUIET_MS = 50;
/** A script that calls without a break must not hold background work up for ever. */
const LONGEST_WAIT_MS = 250;
const RATER_AWAY_MS = 300_000;
const PROMPT_TURN_MS = 15;

/** Shares the service's one thread between a person's calls and long work on the same study. */
class Pace {
  private lastCall = Number.NEGATIVE_INFINITY;
  private lastLabeling = Number.NEGATIVE_INFINITY;

  noteCall(kind: 'labeling' | 'browsing'): void {
    this.lastCall = performance.now();
    if (kind === 'labeling') this.lastLabeling = this.lastCall;
  }

  get isBesideRater(): boolean {
    return performance.now() - this.lastLabeling < RATER_AWAY_MS;
  }

  /** How long background work may hold the thread at a time. */
  get turnMs(): number {
    return this.isBesideRater ? TURN_MS.besideRater : TURN_MS.alone;
  }

  /** Resolves when background work may take its next turn. */
  async giveWay(): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    await letOthersRun();
    for (;;) {
      const wait = Math.min(this.lastCall + QUIET_MS, deadline) - performance.now();
      if (wait <= 0) return;
      await pause(wait);
    }
  }
}

const paces = new WeakMap<Connection, Pace>();

export function paceOf(db: Connection): Pace {
  const pace = paces.get(db) ?? new Pace();
  paces.set(db, pace);
  return pace;
}

async function inTurns(
  work: Iterable<void>,
  pace: Pick<Pace, 'turnMs' | 'giveWay'>,
): Promise<void> {
  let began = performance.now();
  for (const _ of work) {
    if (performance.now() - began < pace.turnMs) continue;
    await pace.giveWay();
    began = performance.now();
  }
}

/** Runs background work to its end, and gives way to the study's other calls where it yields. */
export function takeTurns(db: Connection, work: Iterable<void>): Promise<void> {
  return inTurns(work, paceOf(db));
}

/** The same for work that follows someone's typing. It lets calls through, and waits for no lull. */
export function takePromptTurns(work: Iterable<void>): Promise<void> {
  return inTurns(work, { turnMs: PROMPT_TURN_MS, giveWay: () => letOthersRun() });
}
