import { setTimeout as pause } from 'node:timers/promises';
import { removeUnfinished } from '../service/runtime/unfinished-files.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const CLEANUP_LIMIT_MS = 5000;

const interruption = new AbortController();
/** Aborted once a signal has told the command to stop. */
export const interrupted = interruption.signal;

const cleanups = new Set<() => unknown>();

/** If a signal stops the command during `work`, `cleanup` runs before the process ends. */
export async function onInterrupt<Result>(
  cleanup: () => unknown,
  work: () => Promise<Result>,
): Promise<Result> {
  cleanups.add(cleanup);
  try {
    return await work();
  } finally {
    cleanups.delete(cleanup);
  }
}

/** Innermost first, as `finally` blocks run. */
async function cleanUp(): Promise<void> {
  for (const cleanup of [...cleanups].reverse()) await Promise.allSettled([cleanup()]);
}

async function stop(signal: NodeJS.Signals): Promise<void> {
  // A command that listens too, such as `judge` or `serve`, ends in its own way.
  if (interrupted.aborted || process.listenerCount(signal) > 1) return;
  interruption.abort();
  await Promise.race([cleanUp().catch(console.error), pause(CLEANUP_LIMIT_MS)]);
  removeUnfinished();
  // Dying of the signal tells a shell to stop its script too.
  process.off(signal, stop);
  process.kill(process.pid, signal);
}

/** Has Ctrl+C cancel jobs, close studies and remove half-written files before the process ends. */
export function stopCleanlyOnSignals(): void {
  for (const signal of SIGNALS) process.on(signal, stop);
}
