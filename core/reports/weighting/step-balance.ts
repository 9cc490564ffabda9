import type { Inclusion } from '../../stats/inclusion.ts';
import { memoize } from '../../util/memoize.ts';
import type { QuestionData, Unit } from '../data/question-data.ts';
import { MOST_OF_RUN } from './balance-checks.ts';
import type { Factor } from './factors.ts';
import { rebalance } from './rebalance.ts';
import type { Balance } from './types.ts';

/**
 * Within the labelled trajectories, the steps to label may also have been chosen by a judge's
 * verdicts. So the steps are checked for balance too, each in place of an entry.
 */
export function withStepWeights(data: QuestionData, balance: Balance): Balance {
  const units = data.units.filter(({ entry }) => !balance.leftOut.has(entry.position));
  const counted = new Set(balance.labelled);
  const labelled = units.filter(
    ({ entry, reachedBy }) => reachedBy.length > 0 && counted.has(entry),
  );
  const checks = data.judges
    .filter(
      ({ answers, failures }) =>
        answers.length + failures.length >= MOST_OF_RUN * data.units.length,
    )
    .map(({ name, byUnit }) => {
      // The last level is for the steps on which the judge gave no answer.
      const { size } = data.codebook;
      const levels = Int32Array.from(data.units, ({ index }) => byUnit[index]?.verdict ?? size);
      const names = Array.from({ length: size + 1 }, () => '');
      const factor: Factor = {
        title: `${name}’s verdict`,
        kind: 'verdict',
        names,
        levels,
        isComplete: true,
      };
      return { factor };
    });
  const asEntry = ({ entry, index }: Unit) => ({ ...entry, position: index });
  const inclusionOf = ({ entry, inclusion }: Unit) =>
    balance.inclusions?.get(entry.position) ?? inclusion;
  const start = labelled.map((unit) => inclusionOf(unit)?.weight ?? 1);
  const { fitted, weights, unsampled } = rebalance(
    units.map(asEntry),
    labelled.map(asEntry),
    start,
    checks,
  );
  if (unsampled.size > 0) return { ...balance, isPartial: true };
  const [first] = fitted;
  if (!first) return balance;

  const stratumAt = memoize((level: number) => ({ name: `${level}`, size: 0 }));
  const byStep = new Map<number, Inclusion>();
  labelled.forEach(({ index }, place) => {
    const stratum = stratumAt(first.factor.levels[index] ?? 0);
    stratum.size++;
    byStep.set(index, { weight: weights[place] ?? 0, stratum });
  });
  return {
    ...balance,
    differsBy: [...balance.differsBy, ...fitted.map(({ factor }) => factor)],
    byStep,
  };
}
