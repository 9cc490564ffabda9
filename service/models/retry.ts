import pRetry, { type Options } from 'p-retry';
import type { CallFailure } from '../../core/models/failure.ts';
import type { Attempt } from './sdk.ts';

const BACKOFF = { minTimeout: 500, maxTimeout: 30_000, randomize: true };
/** Being told when to come back is no failure, so it uses up no retry, for this many tries. */
const MOST_DEFERRALS = 30;

class Retryable extends Error {
  isDeferral = false;
}

/** Repeats `work` while it fails for one of `causes`, and gives the last try. */
async function repeat(
  work: () => Promise<Attempt>,
  causes: CallFailure['cause'][],
  options: Options,
): Promise<Attempt> {
  let last: Attempt | undefined;
  const once = async () => {
    last = undefined;
    last = await work();
    if (!('cause' in last && causes.includes(last.cause))) return last;
    const isDeferral = last.cause === 'rate-limit' && last.waitMs !== undefined;
    throw Object.assign(new Retryable(), { isDeferral });
  };
  return pRetry(once, {
    ...BACKOFF,
    ...options,
    shouldRetry: ({ error }) => error instanceof Retryable,
    shouldConsumeRetry: ({ error, attemptNumber }) =>
      !(error instanceof Retryable && error.isDeferral && attemptNumber <= MOST_DEFERRALS),
  }).catch((error) => {
    // p-retry also rejects a success that comes after the signal, but that reply is paid for.
    if (last && (error instanceof Retryable || !('cause' in last))) return last;
    throw error;
  });
}

/** A rate limit has retries of its own: nine by default, which wait for at least two minutes. */
export function withRetries(work: () => Promise<Attempt>, retries: number, signal: AbortSignal) {
  const throughRateLimits = () =>
    repeat(work, ['rate-limit'], { retries: 2 * retries + 1, signal });
  return repeat(throughRateLimits, ['transient', 'unreachable'], { retries, signal });
}
