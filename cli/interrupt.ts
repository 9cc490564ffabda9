import { setTimeout as pause } from 'node:timers/promises';
import { removeUnfinished } from '../service/runtime/unfinished-files.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const CLOSING_LIMIT_MS = 5000;

const interruption = new AbortController();
/** Aborted once a signal has told the command to stop. */
export const interrupted = interruption.signal;
/** What must be closed before the process ends. */
export const closeOnInterrupt = new Set<{ close(): Promise<void> }>();

async function stop(signal: NodeJS.Signals): Promise<void> {
  // A command that listens too, such as `judge` or `serve`, ends in its own way.
  if (interrupted.aborted || process.listenerCount(signal) > 1) return;
  interruption.abort();
  const closings = [...closeOnInterrupt].map((open) => open.close());
  await Promise.race([Promise.allSettled(closings), pause(CLOSING_LIMIT_MS)]);
  removeUnfinished();
  // Dying of the signal tells a shell to stop its script too.
  process.off(signal, stop);
  process.kill(process.pid, signal);
}

/** Has Ctrl+C close the studies, and remove whatever is half written, before the process ends. */
export function stopCleanlyOnSignals(): void {
  for (const signal of SIGNALS) process.on(signal, stop);
}
