import type { Inclusion, SampledStratum } from '../../stats/inclusion.ts';
import { memoize } from '../../util/memoize.ts';
import { compareNames, type Entry, type Population } from '../data/population.ts';
import type { QuestionData } from '../data/question-data.ts';
import { checksFor } from './balance-checks.ts';
import { ofRun } from './factors.ts';
import { TOLERANCE } from './frames.ts';
import { levelOf } from './level-counts.ts';
import { type Rebalanced, rebalance } from './rebalance.ts';
import type { Balance } from './types.ts';
import { couldBeValidationSet } from './validation-set.ts';

/** With fewer labelled or unlabelled items than this, a slight imbalance is treated as noise. */
const FEWEST_TO_SUSPECT = 30;

/**
 * A part is tested as one of at most this many parts, so that a small part can still show an
 * imbalance.
 */
const MOST_PARTS = 50;

export interface Labelled {
  entries: Entry[];
  /** The design's weights, if it gave unequal chances. */
  inclusions: Map<number, Inclusion> | null;
  /** False if the design reaches only some of the items. */
  reachesAll: boolean;
}

/**
 * A part of a study starts from the imbalance that was found in the `whole`, which its own few
 * labels could not show. Then it is checked for an imbalance of its own.
 */
export function balanceOf(data: QuestionData, labelled: Labelled, whole: Balance | null): Balance {
  const { population } = data;
  const { entries, reachesAll } = labelled;
  const isImported = labelled.inclusions === null && hasImportedLabels(data, entries);
  const declared = population.options.importedSelection;
  const couldBeEnriched = isImported && declared !== 'stratified' && couldBeValidationSet(data);
  const isValidationSet = couldBeEnriched && declared === 'validation';

  const inherited = entries.every(({ position }) => whole?.inclusions?.has(position))
    ? whole
    : null;
  const given = inherited?.inclusions ?? labelled.inclusions;
  const start = entries.map(({ position }) => given?.get(position)?.weight ?? 1);
  const parts = Map.groupBy(
    population.entries,
    ({ position }) => whole?.leftOut.has(position) ?? false,
  );
  const pool = { ...population, entries: parts.get(false) ?? [] };
  const checks = checksFor(pool, entries, { isImported, reachesAll, isValidationSet });
  const share = population.entries.length / (population.whole ?? population).entries.length;
  const found = rebalance(pool.entries, entries, start, checks, Math.max(share, 1 / MOST_PARTS));

  const isLarge =
    Math.min(entries.length, pool.entries.length - entries.length) >= FEWEST_TO_SUSPECT;
  const suspected = isImported && isLarge ? found.suspected : null;
  const { fitted, weights } = (population.isWary && suspected) || found;
  const isEven = weights.every((weight) => Math.abs(weight / (weights[0] ?? 1) - 1) < 1e-9);
  const differsBy =
    isEven && !labelled.inclusions
      ? []
      : [...new Set([...(inherited?.differsBy ?? []), ...fitted.map(({ factor }) => factor)])];
  const unsampled = new Map([...unsampledIn(whole, parts.get(true) ?? []), ...found.unsampled]);
  const leftOut = positionsIn(unsampled);
  const isByVerdict = differsBy.some(({ kind }) => kind === 'verdict' || kind === 'detail');
  return {
    labelled: entries,
    differsBy,
    inclusions: differsBy.length > 0 ? inclusionsOf(entries, { fitted, weights }, given) : null,
    isPartial:
      !reachesAll || found.isBeyondRepair || leftOut.size > TOLERANCE * population.entries.length,
    unsampled,
    leftOut,
    isImported,
    isSuspect: suspected !== null,
    mayBeEnriched: isValidationSet || (couldBeEnriched && isByVerdict && !population.isWary),
  };
}

/**
 * An adjudication has no queue either, but it says how an item was chosen only if it is the item's
 * only label.
 */
function hasImportedLabels({ units }: QuestionData, entries: Entry[]): boolean {
  const counted = new Set(entries);
  return units.some(
    ({ entry, labels, panel }) =>
      counted.has(entry) &&
      labels.some(
        ({ queue, role }) => queue === null && (role === 'rating' || panel.votes.length === 0),
      ),
  );
}

function positionsIn(unsampled: Balance['unsampled']): Set<number> {
  return new Set([...unsampled.values()].flat().map(({ position }) => position));
}

export function inclusionIn({ byStep, inclusions }: Balance, index: number, { position }: Entry) {
  return byStep ? byStep.get(index) : inclusions?.get(position);
}

/** Hand-picked items stand for nothing but themselves. */
export function handPickedBalance({ population }: QuestionData, labelled: Entry[]): Balance {
  const isLabelled = new Set(labelled);
  const others = population.entries.filter((entry) => !isLabelled.has(entry));
  const unsampled = new Map([['that were not picked', others]]);
  return {
    labelled,
    differsBy: [],
    inclusions: null,
    isPartial: true,
    unsampled,
    leftOut: positionsIn(unsampled),
    isImported: false,
    isSuspect: false,
    mayBeEnriched: false,
  };
}

/** The whole study's unsampled groups, narrowed to these entries. */
function unsampledIn(whole: Balance | null, entries: Entry[]): Balance['unsampled'] {
  if (!whole || entries.length === 0) return new Map();
  const byPosition = new Map(entries.map((entry) => [entry.position, entry]));
  const parts = [...whole.unsampled].map(
    ([name, all]) => [name, all.flatMap(({ position }) => byPosition.get(position) ?? [])] as const,
  );
  return new Map(parts.filter(([, own]) => own.length > 0));
}

/** An item keeps the stratum that it had. Otherwise the first factor's levels are the strata. */
function inclusionsOf(
  entries: Entry[],
  { weights, fitted: [first] }: Pick<Rebalanced, 'fitted' | 'weights'>,
  given: Map<number, Inclusion> | null,
): Map<number, Inclusion> {
  const stratumAt = memoize((level: number): SampledStratum => ({ name: `${level}`, size: 0 }));
  return new Map(
    entries.map((entry, index) => {
      const { position } = entry;
      let stratum = given?.get(position)?.stratum;
      if (!stratum) {
        stratum = stratumAt(first ? levelOf(first, entry) : -1);
        stratum.size++;
      }
      return [position, { weight: weights[index] ?? 0, stratum }];
    }),
  );
}

/**
 * What the unsampled items have in common, as phrases that follow "those". Whole runs are given by
 * name.
 */
export function describeUnsampled(
  { entries }: Population,
  { unsampled, leftOut }: Balance,
): string[] {
  const sampledRuns = new Set(
    entries.filter(({ position }) => !leftOut.has(position)).map(({ run }) => run),
  );
  const names = [...unsampled].flatMap(([name, own]) => {
    const runs = [...new Set(own.map(({ run }) => run))];
    return runs.some((run) => sampledRuns.has(run)) ? name : runs.map(ofRun);
  });
  return [...new Set(names)].sort(compareNames);
}
