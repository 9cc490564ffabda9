import { setTimeout as delay } from 'node:timers/promises';
import { costOf, dollars, type Limits } from '../../core/judges/job.ts';
import type { Completion, ModelRequest, Usage } from '../../core/judges/llm/completion.ts';
import { estimateTokens } from '../../core/judges/llm/prompt-length.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { originOf } from './hosts.ts';
import { type Fetch, post } from './post.ts';

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_WAIT_MS = 15 * 60_000;
/** Being told when to come back is no failure, so it has a larger allowance than retries. */
const MOST_DEFERRALS = 30;
const MOST_ERRORS_IN_A_ROW = 10;

function stop(message: string): ConcordError {
  return new ConcordError('unavailable', message);
}

/** All of one job's calls: their pace, retries and budget. */
export class Caller {
  /** What it is waiting for, if anything. */
  waiting: string | null = null;
  private readonly fetch: Fetch;
  private readonly keys: Map<string, string | null>;
  private readonly limits: Limits;
  private readonly stopping = new AbortController();
  private readonly hangingUp = new AbortController();
  private readonly inFlight = new Map<Promise<void>, number>();
  private spent: number;
  private nextStart = 0;
  private heldUntil = 0;
  private errorsInARow = 0;

  /** `keys` comes from `Hosts.admit`, and holds every host that may be called. */
  constructor(fetch: Fetch, keys: Map<string, string | null>, limits: Limits, spent = 0) {
    this.fetch = fetch;
    this.keys = keys;
    this.limits = limits;
    this.spent = spent;
  }

  /** Starts nothing more, and gives the calls in flight this long to finish. */
  stop(graceMs: number): void {
    this.stopping.abort();
    setTimeout(() => this.hangingUp.abort(), graceMs).unref();
  }

  /** Throws where going on would be useless or over budget. `used` is estimated if need be. */
  async call(request: ModelRequest): Promise<{ completion: Completion; used: Usage }> {
    if (this.errorsInARow >= MOST_ERRORS_IN_A_ROW) {
      throw stop(`The last ${MOST_ERRORS_IN_A_ROW} calls all failed.`);
    }
    const release = await this.reserve(costOf(request.ceiling, this.limits));
    try {
      const completion = await this.persist(request);
      const isCharged = completion.ending !== 'error' && completion.ending !== 'overflow';
      const used = completion.usage ?? {
        inputTokens: isCharged ? request.ceiling.inputTokens : 0,
        outputTokens: isCharged ? estimateTokens(completion.text) : 0,
      };
      this.spent += costOf(used, this.limits);
      this.errorsInARow = completion.ending === 'error' ? this.errorsInARow + 1 : 0;
      return { completion, used };
    } finally {
      release();
    }
  }

  /** Holds back the most that a call can cost, so that calls in flight cannot overshoot together. */
  private async reserve(cost: number): Promise<() => void> {
    const { budget } = this.limits;
    const held = () => [...this.inFlight.values()].reduce((sum, each) => sum + each, 0);
    while (budget !== null && this.spent + held() + cost > budget) {
      if (this.inFlight.size === 0) {
        throw stop(`Another call could take the cost past the budget of ${dollars(budget)}.`);
      }
      await Promise.race(this.inFlight.keys());
    }
    const { promise, resolve } = Promise.withResolvers<void>();
    this.inFlight.set(promise, cost);
    return () => {
      this.inFlight.delete(promise);
      resolve();
    };
  }

  private async persist(request: ModelRequest): Promise<Completion> {
    const key = this.keys.get(originOf(request.url));
    if (key === undefined) throw stop(`${originOf(request.url)} has not been allowed.`);
    const { timeoutSeconds, retries } = this.limits;
    const options = { key, timeoutSeconds, signal: this.hangingUp.signal };
    let [failures, deferrals] = [0, 0];
    for (;;) {
      await this.takeTurn();
      const attempt = await post(this.fetch, request, options);
      if (attempt.next === 'stop') throw stop(attempt.message);
      if (attempt.next === 'done') {
        if (Date.now() >= this.heldUntil) this.waiting = null;
        return attempt.completion;
      }

      const { message, endpointWide, waitMs } = attempt;
      if (waitMs !== undefined && waitMs > LONGEST_WAIT_MS) {
        throw stop(`${message} It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes.`);
      }
      const isDeferral = endpointWide && waitMs !== undefined;
      if (isDeferral ? ++deferrals > MOST_DEFERRALS : ++failures > retries) {
        if (endpointWide) throw stop(message);
        return { ending: 'error', text: message };
      }
      this.waiting = `Retrying. ${message}`;
      if (waitMs !== undefined) this.heldUntil = Math.max(this.heldUntil, Date.now() + waitMs);
      else {
        const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS);
        await this.waitUntil(Date.now() + backoff * (0.5 + Math.random() / 2));
      }
    }
  }

  /** A server that asks one call to wait is asking them all. */
  private async takeTurn(): Promise<void> {
    const { perMinute } = this.limits;
    do {
      const start = Math.max(Date.now(), this.nextStart, this.heldUntil);
      if (perMinute !== null) this.nextStart = start + 60_000 / perMinute;
      await this.waitUntil(start);
    } while (Date.now() < this.heldUntil);
  }

  private async waitUntil(time: number): Promise<void> {
    this.stopping.signal.throwIfAborted();
    // A signal of its own, since Node warns of more than ten listeners on one.
    const signal = AbortSignal.any([this.stopping.signal]);
    if (time > Date.now()) await delay(Math.ceil(time - Date.now()), null, { signal });
  }
}
