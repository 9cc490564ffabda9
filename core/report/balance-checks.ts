import { countOf } from '../stats/arrays.ts';
import { ALL_QUEUE } from '../study.ts';
import { type Factor, factorOf, factorsOf } from './factors.ts';
import type { Entry, Population } from './population.ts';
import type { Check } from './rebalance.ts';

/** A judge that has seen this much of a run's unlabelled items has seen the run. */
const MOST_OF_RUN = 0.9;

export interface Origin {
  /** Concord drew them, so only a judge that saw everything can show them to be uneven. */
  isDrawn: boolean;
  /** Their design reaches only some of the items. */
  fallsShort: boolean;
  /** They were chosen by their true answers, so verdicts and lengths are uneven by design. */
  isValidationSet: boolean;
}

/** What the labelled items are to be compared with the others by. */
export function checksFor(population: Population, labelled: Entry[], origin: Origin): Check[] {
  const varies = ({ levels }: Factor) => {
    const first = population.entries.find(({ position }) => levels[position] !== -1);
    const level = levels[first?.position ?? 0];
    return population.entries.some(
      ({ position }) => levels[position] !== -1 && levels[position] !== level,
    );
  };
  const factors = factorsOf(population.dataset).filter(varies);
  if (origin.isValidationSet) {
    const isOfRuns = labelled.some(({ run }) => run !== null);
    return factors.filter(({ kind }) => kind === 'run' && isOfRuns).map((factor) => ({ factor }));
  }
  const isLabelled = new Set(labelled);
  const runs = [...Map.groupBy(population.entries, ({ run }) => run)].map(([run, own]) => ({
    run,
    labelled: own.filter((entry) => isLabelled.has(entry)),
    others: own.filter((entry) => !isLabelled.has(entry)),
  }));
  // A judge that was run on the labelled items alone says nothing of the others.
  const unseenBy = ({ levels }: Factor) => {
    if (!levels.includes(-1)) return undefined;
    const judged = (entries: Entry[]) =>
      countOf(entries, ({ position }) => levels[position] !== -1);
    const unseen = runs.filter(({ labelled, others }) => {
      const seen = judged(others);
      if (seen >= MOST_OF_RUN * others.length) return false;
      return origin.isDrawn || seen < judged(labelled);
    });
    return new Set(unseen.map(({ run }) => run));
  };
  return [
    ...lateImports(population, labelled, origin),
    ...factors.map((factor) => ({ factor, skipsRuns: unseenBy(factor) })),
  ];
}

/** Items that came after labeling began had less of a chance, and those after it ended had none. */
function lateImports(population: Population, labelled: Entry[], { fallsShort }: Origin): Check[] {
  const importOf = ({ item }: Entry) => item.import ?? 0;
  const last = labelled.reduce((most, entry) => Math.max(most, importOf(entry)), 0);
  const firstLate = passedOver(population).reduce(
    (least, entry) => Math.min(least, importOf(entry)),
    fallsShort ? last + 1 : Infinity,
  );
  if (firstLate === Infinity) return [];
  const { dataset } = population;
  const stageAt = (position: number) => {
    const key = dataset.items[position]?.import ?? 0;
    return key < firstLate ? 0 : key <= last ? 1 : 2;
  };
  const about = { title: 'import', kind: 'import' } as const;
  const factor = factorOf(dataset, about, stageAt, (position) =>
    stageAt(position) === 0 ? 'of an earlier import' : 'that were imported later',
  );
  return [{ factor, isKnown: true }];
}

/** The queue of all items serves them in the order of their ids, so these were not there yet. */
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
