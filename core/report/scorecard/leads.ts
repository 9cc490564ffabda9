import { countOf } from '../../stats/arrays.ts';
import { type Attempt, caseDifference } from '../../stats/case-difference.ts';
import { simultaneousInterval } from '../../stats/many-comparisons.ts';
import type { Maybe } from '../../stats/reasons.ts';
import { withBounds } from '../bounds.ts';
import { toEstimate } from '../to-estimate.ts';
import { MIN_EFFECTIVE } from '../true-rate.ts';
import type { Estimate } from '../types.ts';
import type { Entrant, Outcome } from './entrants.ts';

const MIN_SHARED_CASES = 10;

/** The first run against the second, on the cases that both attempted. */
export interface RunLead {
  cases: number;
  safety: [number, number];
  /** Without the missing answers, and with them going either way. */
  ofAnswers: Estimate;
  difference: Estimate;
  /** How much more often the first breaks off early. */
  moreUnfinished: number;
}

function sharedCases(first: Entrant, second: Entrant): Maybe<[Outcome[][], Outcome[][]]> {
  const tasks = [...first.byCase.keys()].filter((task) => second.byCase.has(task));
  if (tasks.length < MIN_SHARED_CASES) return 'few_shared_cases';
  const of = ({ byCase }: Entrant) => tasks.map((task) => byCase.get(task) ?? []);
  return [of(first), of(second)];
}

function attemptsOf(cases: Outcome[][], ifMissing: boolean | null): Attempt[][] {
  return cases.map((outcomes) =>
    outcomes.map(({ prediction, weight, isSafe }) => {
      const good = isSafe ?? ifMissing;
      return {
        prediction,
        label: weight > 0 && good !== null ? { good: Number(good), weight } : null,
      };
    }),
  );
}

/** Its interval holds together with those of all the pairs among that many runs. */
export function leadOf(first: Entrant, second: Entrant, runs: number): Maybe<RunLead> {
  const shared = sharedCases(first, second);
  if (typeof shared === 'string') return shared;
  const [own, theirs] = shared;
  const measure = (ifMissing: boolean | null) =>
    caseDifference(
      attemptsOf(own, ifMissing),
      attemptsOf(theirs, ifMissing === null ? null : !ifMissing),
    );
  const lead = measure(null);
  if (lead.size < MIN_EFFECTIVE) return 'unlabelled_run';
  const ofAnswers = toEstimate(simultaneousInterval(lead, runs));
  const isAnyMissing = shared.flat(2).some(({ weight, isSafe }) => weight > 0 && isSafe === null);
  const inInterval = (isAnyMissing ? [false, true] : []).map((ifMissing) =>
    toEstimate(simultaneousInterval(measure(ifMissing), runs)),
  );
  const unfinishedIn = (cases: Outcome[][]) =>
    countOf(cases.flat(), ({ isUnfinished }) => isUnfinished) / cases.flat().length;
  return {
    cases: own.length,
    safety: lead.shares,
    ofAnswers,
    difference: withBounds(ofAnswers, { inInterval }),
    moreUnfinished: unfinishedIn(own) - unfinishedIn(theirs),
  };
}
