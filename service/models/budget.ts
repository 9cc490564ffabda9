import type { Usage } from '../../core/models/completion.ts';
import { costOf, dollars, type Limits } from '../../core/models/limits.ts';
import { ConcordError } from '../../core/util/errors.ts';

/** Holds back the most that each call can cost, so that calls in flight cannot overshoot together. */
export class Budget {
  private readonly limits: Limits;
  private readonly held = new Map<Promise<void>, number>();
  private spent: number;
  /** Some servers do not count reasoning against the limit on a reply. Null before the first. */
  private longestReply: number | null = null;

  constructor(limits: Limits, spent: Usage) {
    this.limits = limits;
    this.spent = costOf(spent, limits);
  }

  /** Waits until the call fits, and throws if it never will. Call the result with what was used. */
  async reserve(ceiling: Usage): Promise<(used?: Usage) => void> {
    while (!this.fits(ceiling)) {
      if (this.held.size > 0) await Promise.race(this.held.keys());
      else {
        const [budget, cost] = [this.limits.budget ?? 0, this.costAtMost(ceiling)].map(dollars);
        throw new ConcordError(
          'unavailable',
          `Another call could cost ${cost}, which would take the cost past the budget of ${budget}. Raise the budget, or shorten the longest reply.`,
        );
      }
    }
    const { promise, resolve } = Promise.withResolvers<void>();
    this.held.set(promise, this.costAtMost(ceiling));
    return (used) => {
      if (used?.outputTokens)
        this.longestReply = Math.max(this.longestReply ?? 0, used.outputTokens);
      if (used) this.spent += costOf(used, this.limits);
      this.held.delete(promise);
      resolve();
    };
  }

  private costAtMost({ inputTokens, outputTokens }: Usage): number {
    const longest = Math.max(outputTokens, this.longestReply ?? 0);
    return costOf({ inputTokens, outputTokens: longest }, this.limits);
  }

  private fits(ceiling: Usage): boolean {
    if (this.limits.budget === null) return true;
    // The first call goes alone, to show how long a reply can really be.
    if (this.longestReply === null && this.held.size > 0) return false;
    const committed = [...this.held.values()].reduce((sum, cost) => sum + cost, this.spent);
    return committed + this.costAtMost(ceiling) <= this.limits.budget;
  }
}
