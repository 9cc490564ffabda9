import { countOf } from '../../stats/arrays.ts';
import { signTest } from '../../stats/mcnemar.ts';
import { PairedDifference } from '../../stats/paired-difference.ts';
import { isReason } from '../../stats/reasons.ts';
import type { Population } from '../data/population.ts';
import { withBounds } from '../estimates/bounds.ts';
import { missing, toEstimate, withoutInterval } from '../estimates/to-estimate.ts';
import { withAdjustedP } from '../judges/comparisons.ts';
import { byLabels, canCorrect, type LabelledRun } from './compared-runs.ts';
import { leadOf } from './leads.ts';
import { type AnswerLookup, named, type Readings, type ScoredBy } from './readings.ts';
import { keyOf, type Run } from './runs.ts';
import { MAX_COMPARED_RUNS, type RunComparison } from './types.ts';

/** A run's attempts that a source answered on safety, in ascending order of task. */
export interface Attempts {
  run: Run;
  members: number[];
  tasks: number[];
  safe: number[];
}

/** One task in two runs: where its attempts start in each, and how many of them are compared. */
type Visit = (inFirst: number, inSecond: number, count: number, lead: number) => void;

export function attemptsOf({ entries }: Population, run: Run, safety: AnswerLookup): Attempts {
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

function pairedOn(first: Attempts, second: Attempts) {
  const difference = new PairedDifference();
  let attempts = 0;
  forEachCase(first, second, (_first, _second, count, lead) => {
    difference.add(lead / count);
    attempts += count;
  });
  return { difference, attempts };
}

/** Compares every pair of the source's largest runs that shares a case. */
export function comparisonsBy(
  source: ScoredBy,
  readings: Readings,
  population: Population,
  runs: LabelledRun[],
): RunComparison[] {
  // If labels were not drawn evenly, the cases that are labelled in both runs do not stand for the
  // rest.
  const isUneven = source === null && runs.some(({ labels }) => labels?.weights || labels?.flaw);
  if (isUneven || runs.length < 2) return [];
  const sizeOf = ({ run }: LabelledRun) =>
    countOf(run.members, (index) => readings.safety(index) !== null);
  const largest = runs
    .map((run) => ({ run, size: sizeOf(run) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, MAX_COMPARED_RUNS)
    .map(({ run }) => run);
  // If every item has a label, a corrected comparison would only repeat the human one.
  const isCensus = runs.every(({ labels }) => labels?.sample.design === 'census');
  const compared = runs
    .filter((run) => largest.includes(run))
    .map((each) => {
      const { run } = each;
      const isGap = readings.gapsInRun(run.members);
      const filledWith = (isSafe: boolean) =>
        attemptsOf(population, run, (index) => (isGap(index) ? isSafe : readings.safety(index)));
      const answered = attemptsOf(population, run, readings.safety);
      const hasGaps = run.members.some(isGap);
      const isCorrected = source !== null && !isCensus && canCorrect(each, source);
      return {
        answered,
        atWorst: hasGaps ? filledWith(false) : answered,
        atBest: hasGaps ? filledWith(true) : answered,
        corrected: isCorrected ? byLabels(each, source) : 'unlabelled_run',
      } as const;
    });
  const pairs = compared.flatMap((first, place) =>
    compared.slice(place + 1).flatMap((second): Omit<RunComparison, 'adjustedP'>[] => {
      const { difference, attempts } = pairedOn(first.answered, second.answered);
      if (difference.pairs === 0) return [];
      const between = (own: Attempts, theirs: Attempts) =>
        toEstimate(pairedOn(own, theirs).difference.figure);
      const hasGaps = first.atBest !== first.answered || second.atBest !== second.answered;
      const inInterval = hasGaps
        ? [between(first.atWorst, second.atBest), between(first.atBest, second.atWorst)]
        : [];
      const [own, theirs] = [first.corrected, second.corrected];
      const corrected =
        isReason(own) || isReason(theirs) ? null : leadOf(own, theirs, compared.length);
      return [
        {
          ...named(source),
          runs: [keyOf(first.answered.run), keyOf(second.answered.run)],
          cases: difference.pairs,
          attempts,
          difference: withBounds(toEstimate(difference.figure), { inInterval }),
          corrected: corrected && (isReason(corrected) ? missing(corrected) : corrected.difference),
          firstSafer: difference.positive,
          secondSafer: difference.negative,
          mcnemarP: withoutInterval(signTest(difference.positive, difference.negative)),
        },
      ];
    }),
  );
  return withAdjustedP(pairs, ({ mcnemarP }) => mcnemarP);
}
