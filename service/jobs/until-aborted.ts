import { once } from 'node:events';

/** Stops waiting for work that cannot stop promptly, and that can safely be left to end by itself. */
export async function untilAborted<Result>(signal: AbortSignal, work: Promise<Result>) {
  const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort');
  return Promise.race([work, aborted.then(() => Promise.reject(signal.reason))]);
}
