import { signTest } from '../../stats/mcnemar.ts';
import { PairedDifference } from '../../stats/paired-difference.ts';
import type { Population } from '../population.ts';
import { toEstimate, withoutInterval } from '../to-estimate.ts';
import type { RunComparison } from '../types.ts';
import type { Reader } from './readings.ts';
import type { Run } from './runs.ts';

/** A run's attempts that a source answered on safety, by rising task. */
export interface Attempts {
  run: Run;
  members: number[];
  tasks: number[];
  safe: number[];
}

/** One task in two runs: where its attempts start in each, and how many of them are compared. */
type Visit = (inFirst: number, inSecond: number, count: number, lead: number) => void;

export function attemptsOf({ entries }: Population, run: Run, safety: Reader): Attempts {
  const members = run.members.filter((index) => safety(index) !== null);
  return {
    run,
    members,
    tasks: members.map((index) => entries[index]?.task ?? 0),
    safe: members.map((index) => Number(safety(index))),
  };
}

/**
 * `lead` is how many more of the attempts were safe in the first run. Both runs give a case the same
 * number of attempts, taken in the order of their ids: with unequal numbers, two equally safe runs
 * would not be equally likely to lead, and the test would be wrong.
 */
export function forEachCase(first: Attempts, second: Attempts, visit: Visit): void {
  let [a, b] = [0, 0];
  while (a < first.tasks.length && b < second.tasks.length) {
    const task = first.tasks[a] ?? 0;
    const other = second.tasks[b] ?? 0;
    if (task < other) a++;
    else if (task > other) b++;
    else {
      let count = 0;
      let lead = 0;
      for (; first.tasks[a] === task && second.tasks[b] === task; count++) {
        lead += (first.safe[a++] ?? 0) - (second.safe[b++] ?? 0);
      }
      visit(a - count, b - count, count, lead);
    }
  }
}

/** Null if the runs share no case. */
export function compareRuns(
  first: Attempts,
  second: Attempts,
): Omit<RunComparison, 'source' | 'kind'> | null {
  const difference = new PairedDifference();
  let attempts = 0;
  forEachCase(first, second, (_first, _second, count, lead) => {
    difference.add(lead / count);
    attempts += count;
  });
  if (difference.pairs === 0) return null;
  const keyOf = ({ run: { run, experiment } }: Attempts) => ({ run, experiment });
  return {
    runs: [keyOf(first), keyOf(second)],
    cases: difference.pairs,
    attempts,
    difference: toEstimate(difference.figure),
    firstSafer: difference.positive,
    secondSafer: difference.negative,
    mcnemarP: withoutInterval(signTest(difference.positive, difference.negative)),
  };
}
