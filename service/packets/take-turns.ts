import type { Connection } from '../../db/connection.ts';
import { paceOf } from '../pace.ts';

/** Runs long work to its end, and lets the study's other calls through where it yields. */
export async function takeTurns(db: Connection, work: Iterable<void>): Promise<void> {
  const pace = paceOf(db);
  let began = performance.now();
  for (const _ of work) {
    if (performance.now() - began < pace.turnMs) continue;
    await pace.giveWay();
    began = performance.now();
  }
}
