import { ALL_QUEUE } from '../../model/study.ts';
import { countOf } from '../../stats/arrays.ts';
import { chanceOfImbalance } from '../../stats/balance.ts';
import type { Entry, Population } from '../data/population.ts';
import { type Factor, factorsOf } from './factors.ts';
import { type BalanceCheck, sumByLevel } from './level-counts.ts';

/**
 * A judge counts as having seen a run if it has judged this share of the run's unlabelled items.
 */
export const MOST_OF_RUN = 0.9;

export interface Origin {
  /** The labels were imported, so Concord does not know how their items were chosen. */
  isImported: boolean;
  /** False if the labels' design reaches only some of the items. */
  reachesAll: boolean;
  /** The items were chosen by their true answers, so verdicts and lengths are uneven by design. */
  isValidationSet: boolean;
}

/** The checks by which the labelled items are compared with the others. */
export function checksFor(
  population: Population,
  labelled: Entry[],
  origin: Origin,
): BalanceCheck[] {
  const varies = ({ levels }: Factor) => {
    const first = population.entries.find(({ position }) => levels[position] !== -1);
    const level = levels[first?.position ?? 0];
    return population.entries.some(
      ({ position }) => levels[position] !== -1 && levels[position] !== level,
    );
  };
  // Fields are checked only for imported labels. Concord's own samples cannot favour a field, so a
  // bundle gives the same figures whichever fields it holds.
  const factors = factorsOf(population.dataset).filter(
    (factor) => (origin.isImported || factor.kind !== 'field') && varies(factor),
  );
  if (origin.isValidationSet) {
    const isOfRuns = labelled.some(({ run }) => run !== null);
    return factors.filter(({ kind }) => kind === 'run' && isOfRuns).map((factor) => ({ factor }));
  }
  const isLabelled = new Set(labelled);
  const runs = [...Map.groupBy(population.entries, ({ run }) => run)].map(([run, own]) => ({
    run,
    others: own.filter((entry) => !isLabelled.has(entry)),
  }));
  const judged = ({ levels }: Factor, entries: Entry[]) =>
    countOf(entries, ({ position }) => levels[position] !== -1);
  const hasSeen = (factor: Factor, { others }: (typeof runs)[number]) =>
    factor.isComplete || judged(factor, others) >= MOST_OF_RUN * others.length;
  const runsWithout = (isWanted: (run: (typeof runs)[number]) => boolean) =>
    new Set(runs.filter((each) => !isWanted(each)).map(({ run }) => run));
  const verdicts = factors.filter(({ kind }) => kind === 'verdict');
  const unlabelled = runs.flatMap(({ others }) => others);
  const partial = verdicts
    .filter((factor) => origin.isImported && !runs.every((run) => hasSeen(factor, run)))
    .filter((factor) => !verdicts.some((first) => followsFrom(first, factor, unlabelled)))
    .map((factor) => ({
      factor,
      isPartial: true,
      skipsRuns: runsWithout((run) => !hasSeen(factor, run)),
    }));
  return [
    ...lateImports(population, labelled, origin),
    ...factors.map((factor) => ({ factor, skipsRuns: runsWithout((run) => hasSeen(factor, run)) })),
    ...partial,
  ];
}

/** Whether the first judge's verdicts decided which of these items the second was given. */
function followsFrom(first: Factor, second: Factor, entries: Entry[]): boolean {
  const given = entries.filter(({ position }) => second.levels[position] !== -1);
  const countIn = (some: Entry[]) => sumByLevel({ factor: first }, some, () => 1);
  return chanceOfImbalance({ pool: countIn(entries), labelled: countIn(given) }) < 0.001;
}

/**
 * Items that were imported after labeling began had less chance of a label, and those imported
 * after it ended had none.
 */
function lateImports(
  population: Population,
  labelled: Entry[],
  { reachesAll }: Origin,
): BalanceCheck[] {
  const importOf = ({ item }: Entry) => item.import ?? 0;
  const last = labelled.reduce((most, entry) => Math.max(most, importOf(entry)), 0);
  const firstLate = passedOver(population).reduce(
    (least, entry) => Math.min(least, importOf(entry)),
    reachesAll ? Infinity : last + 1,
  );
  if (firstLate === Infinity) return [];
  const [imports] = factorsOf(population.dataset).filter(({ kind }) => kind === 'import');
  if (!imports) return [];
  const stages = new Map(
    population.entries.map((entry) => {
      const key = importOf(entry);
      return [imports.levels[entry.position], key < firstLate ? 0 : key <= last ? 1 : 2];
    }),
  );
  const names = ['of an earlier import', 'that were imported later', 'that were imported later'];
  return [{ factor: imports, isKnown: true, merged: { names, levels: stages } }];
}

/**
 * Unlabelled items that the queue of all items has already passed. It serves in order of id, so
 * they were imported later.
 */
function passedOver({ entries }: Population): Entry[] {
  let furthest = '';
  for (const { item, ratings } of entries) {
    if (item.id > furthest && ratings.some(({ queue }) => queue === ALL_QUEUE)) furthest = item.id;
  }
  return entries.filter(
    ({ item, ratings, unanswered }) =>
      item.id < furthest && item.stepCount !== null && ratings.length + unanswered.length === 0,
  );
}
