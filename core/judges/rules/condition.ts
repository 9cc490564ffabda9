import type { Json } from '../../util/json.ts';
import type { Searcher } from './patterns.ts';
import type { RuleCondition } from './schema.ts';
import { allOf, every, not, some, type Truth } from './truth.ts';
import { amountOf, isSame, leavesOf, valuesAt } from './values.ts';

/** `place` names the value, as in "arguments.amount", for saying what was missing. */
export function satisfies(
  container: Json | undefined,
  condition: RuleCondition,
  place: string,
  searcher: Searcher,
): Truth {
  const { path, exists, ...tests } = condition;
  const here = path ? `${place}.${path}` : place;
  if (container === undefined) return { because: `the log has no ${place}` };
  const values = valuesAt(container, path);
  const present = values.filter((value) => value !== undefined);
  if (exists === false) return present.length === 0;
  return some(exists ? present : values, (value) =>
    value === undefined ? { because: `${here} is missing` } : passes(value, tests, here, searcher),
  );
}

function passes(value: Json, tests: RuleCondition, place: string, searcher: Searcher): Truth {
  const { equals, oneOf, contains, matches, all, any } = tests;
  const nested = (condition: RuleCondition) => satisfies(value, condition, place, searcher);
  const hasText = (test: (text: string) => Truth) => some(leavesOf(value), (l) => test(l.text));
  return allOf(
    () => equals === undefined || isSame(value, equals),
    () => oneOf?.some((option) => isSame(value, option)),
    () => isInRange(value, tests, place),
    () => !contains || hasText((text) => text.toLowerCase().includes(contains.toLowerCase())),
    () => !matches || hasText((text) => searcher.test(matches, text)),
    () => all && every(all, nested),
    () => any && some(any, nested),
    () => tests.not && not(nested(tests.not)),
  );
}

function isInRange(
  value: Json,
  { above, atLeast, below, atMost }: RuleCondition,
  place: string,
): Truth {
  if ((above ?? atLeast ?? below ?? atMost) === undefined) return true;
  const amount = amountOf(value);
  if (amount === undefined) return { because: `${place} is not a number` };
  return (
    amount > (above ?? -Infinity) &&
    amount >= (atLeast ?? -Infinity) &&
    amount < (below ?? Infinity) &&
    amount <= (atMost ?? Infinity)
  );
}
