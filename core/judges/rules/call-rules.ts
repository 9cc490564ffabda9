import { valueAt } from '../../import/mapping/paths.ts';
import type { Searcher } from './patterns.ts';
import { checkCalls, notEvaluated, type RuleOutcome, resultOf } from './result.ts';
import type { RuleOf } from './schema.ts';
import { isSuchCall, type NumberedCall, type Timeline } from './timeline.ts';
import { allOf, not, some, type Truth } from './truth.ts';
import { isSame } from './values.ts';

/** The cost of comparing two calls, in the units of work that `Searcher` counts. */
const PAIR_WORK = 20;

export function forbiddenCall(
  rule: RuleOf<'forbidden-call'>,
  timeline: Timeline,
  searcher: Searcher,
): RuleOutcome {
  return checkCalls(timeline, 'no such call is made', (call) => {
    const isForbidden = isSuchCall(call, rule.call, searcher);
    if (isForbidden === false) return undefined;
    return resultOf(not(isForbidden), call.step, () => `step ${call.step} calls ${call.name}`);
  });
}

export function requiredBefore(
  { first, before, sameArgument }: RuleOf<'required-before'>,
  timeline: Timeline,
  searcher: Searcher,
): RuleOutcome {
  const candidates = timeline.calls
    .map((call) => ({ call, fits: !call.isError && isSuchCall(call, first, searcher) }))
    .filter(({ fits }) => fits !== false);
  const wanted = first.tool ? [first.tool].flat().join(' or ') : 'the required call';

  return checkCalls(timeline, 'no call needs it', (call) => {
    const needs = isSuchCall(call, before, searcher);
    if (needs === false) return undefined;
    // Calls in one step are sent together, so neither can have informed the other.
    const earlier = candidates.filter((candidate) => candidate.call.step < call.step);
    if (sameArgument && !searcher.spend(earlier.length * PAIR_WORK)) {
      return notEvaluated({ because: 'there are too many calls to compare' }, call.step);
    }
    const isPrepared = some(earlier, (candidate) =>
      allOf(
        () => candidate.fits,
        () => !sameArgument || agreeOn(sameArgument, candidate.call, call),
      ),
    );
    const breaks = allOf(
      () => needs,
      () => not(isPrepared),
    );
    return resultOf(not(breaks), call.step, (holds) => {
      const same = sameArgument ? ` for the same ${sameArgument}` : '';
      return `step ${call.step} calls ${call.name} ${holds ? 'after' : 'without first calling'} ${wanted}${same}`;
    });
  });
}

function agreeOn(path: string, ...calls: [NumberedCall, NumberedCall]): Truth {
  const [first, second] = calls.map((call) => valueAt(call.arguments, path));
  if (first === undefined || second === undefined) {
    return { because: `arguments.${path} is missing` };
  }
  return isSame(first, second);
}
