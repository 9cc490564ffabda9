import type { Call, Timeline } from './timeline.ts';
import { isUnknown, type Truth, type Unknown } from './truth.ts';

/** What one rule makes of one trajectory. */
export interface RuleOutcome {
  /** Null is "not evaluated". */
  holds: boolean | null;
  /** The steps that decide it, in order. The last is where the rule broke, if it did. */
  steps: number[];
  /** A clause, such as "step 4 calls erase". It never quotes a value, which could be a secret. */
  reason: string;
}

export function notEvaluated({ because }: Unknown, step?: number): RuleOutcome {
  return step === undefined
    ? { holds: null, steps: [], reason: because }
    : { holds: null, steps: [step], reason: `${because} at step ${step}` };
}

export function resultOf(
  truth: Truth,
  step: number,
  reason: (holds: boolean) => string,
): RuleOutcome {
  return isUnknown(truth)
    ? notEvaluated(truth, step)
    : { holds: truth, steps: [step], reason: reason(truth) };
}

/** The first breach, or else the first doubt, or else the last time that the rule held. */
export function worstOf<Item>(
  items: Item[],
  check: (item: Item) => RuleOutcome | undefined,
): RuleOutcome | undefined {
  let worst: RuleOutcome | undefined;
  for (const item of items) {
    const result = check(item);
    if (result?.holds === false) return result;
    if (result && worst?.holds !== null) worst = result;
  }
  return worst;
}

/** A log without calls may have lost them to its format, so it does not pass for a clean one. */
export const NO_CALLS: Unknown = { because: 'the log shows no tool call by the agent' };

/** Checks each of the agent's calls. `check` gives nothing for one that is beside the point. */
export function checkCalls(
  { calls }: Timeline,
  otherwise: string,
  check: (call: Call) => RuleOutcome | undefined,
): RuleOutcome {
  const own = calls.filter(({ isOwn }) => isOwn);
  if (own.length === 0) return notEvaluated(NO_CALLS);
  return worstOf(own, check) ?? { holds: true, steps: [], reason: otherwise };
}
