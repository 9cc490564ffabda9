import { memoize } from '../memoize.ts';
import type { Inclusion, Stratum } from '../stats/inclusion.ts';
import { checksFor } from './balance-checks.ts';
import { type Factor, ofRun } from './factors.ts';
import { TOLERANCE } from './frames.ts';
import { compareNames, type Entry, type Population } from './population.ts';
import type { QuestionData } from './question-data.ts';
import { type Rebalanced, rebalance } from './rebalance.ts';
import { couldBeValidationSet } from './validation-set.ts';

/** What some labelled items stand for, now that they have been compared with the others. */
export interface Balance {
  labelled: Entry[];
  /** What they differ from the others by, which `inclusions` makes up for. */
  differsBy: Factor[];
  /** By position in `Dataset.items`. Null where the design's weights stand, or none are needed. */
  inclusions: Map<number, Inclusion> | null;
  /** No weights can make them stand for all of the items. */
  isPartial: boolean;
  /** The items that no label stands for, where it is known which they are, by what they share. */
  unsampled: Map<string, Entry[]>;
  /** They were declared to be chosen by their true answers, or their uneven verdicts could come from that. */
  mayBeEnriched: boolean;
}

export interface Labelled {
  entries: Entry[];
  /** From the design, where it gave unequal chances. */
  inclusions: Map<number, Inclusion> | null;
  /** The design reaches only some of the items. */
  fallsShort: boolean;
}

/**
 * A part of a study starts from what was found in the `whole`, since its own few labels could not
 * show the same unevenness. Then it is checked for unevenness of its own.
 */
export function balanceOf(data: QuestionData, labelled: Labelled, whole: Balance | null): Balance {
  const { population } = data;
  const { entries, fallsShort } = labelled;
  const isImported = entries.some(({ ratings }) => ratings.some(({ queue }) => queue === null));
  const isDrawn = labelled.inclusions !== null || !isImported;
  const couldBeEnriched = !isDrawn && couldBeValidationSet(data);
  const isValidationSet = couldBeEnriched && population.options.importedSelection === 'validation';

  const inherits = entries.every(({ position }) => whole?.inclusions?.has(position));
  const given = (inherits && whole?.inclusions) || labelled.inclusions;
  const start = entries.map(({ position }) => given?.get(position)?.weight ?? 1);
  const inherited = partOf(whole, population);
  const left = new Set([...inherited.values()].flat());
  const pool = { ...population, entries: population.entries.filter((entry) => !left.has(entry)) };
  const checks = checksFor(pool, entries, { isDrawn, fallsShort, isValidationSet });
  const found = rebalance(pool.entries, entries, start, checks);

  const unsampled = new Map([...inherited, ...found.unsampled]);
  const isEven = found.weights.every(
    (weight) => Math.abs(weight / (found.weights[0] ?? 1) - 1) < 1e-9,
  );
  const fitted = [...new Set([...((inherits && whole?.differsBy) || []), ...found.fitted])];
  const differsBy = isEven && !labelled.inclusions ? [] : fitted;
  return {
    labelled: entries,
    differsBy,
    inclusions: differsBy.length > 0 ? inclusionsOf(entries, found, given) : null,
    isPartial:
      fallsShort || [...unsampled.values()].flat().length > TOLERANCE * population.entries.length,
    unsampled,
    mayBeEnriched:
      isValidationSet ||
      (couldBeEnriched && differsBy.some(({ kind }) => kind === 'verdict' || kind === 'detail')),
  };
}

/** Hand-picked items stand for nothing but themselves. */
export function handPickedBalance({ population }: QuestionData, labelled: Entry[]): Balance {
  const isLabelled = new Set(labelled);
  const others = population.entries.filter((entry) => !isLabelled.has(entry));
  return {
    labelled,
    differsBy: [],
    inclusions: null,
    isPartial: true,
    unsampled: new Map([['that were not picked', others]]),
    mayBeEnriched: false,
  };
}

function partOf(whole: Balance | null, { entries }: Population): Balance['unsampled'] {
  if (!whole || whole.unsampled.size === 0) return new Map();
  const byPosition = new Map(entries.map((entry) => [entry.position, entry]));
  const parts = [...whole.unsampled].map(
    ([name, all]) => [name, all.flatMap(({ position }) => byPosition.get(position) ?? [])] as const,
  );
  return new Map(parts.filter(([, own]) => own.length > 0));
}

/** An item keeps the stratum that it had. Otherwise the first factor's levels are the strata. */
function inclusionsOf(
  entries: Entry[],
  { weights, fitted: [factor] }: Rebalanced,
  given: Map<number, Inclusion> | null,
): Map<number, Inclusion> {
  const stratumAt = memoize((level: number): Stratum => ({ name: `${level}`, size: 0 }));
  return new Map(
    entries.map(({ position }, index) => {
      let stratum = given?.get(position)?.stratum;
      if (!stratum) {
        stratum = stratumAt(factor?.levels[position] ?? -1);
        stratum.size++;
      }
      return [position, { weight: weights[index] ?? 0, stratum }];
    }),
  );
}

/** What the unsampled items share, as it reads after "those". Whole runs go by their names. */
export function describeUnsampled({ entries }: Population, { unsampled }: Balance): string[] {
  const left = new Set([...unsampled.values()].flat());
  const sampledRuns = new Set(entries.filter((entry) => !left.has(entry)).map(({ run }) => run));
  const names = [...unsampled].flatMap(([name, own]) => {
    const runs = [...new Set(own.map(({ run }) => run))];
    return runs.some((run) => sampledRuns.has(run)) ? name : runs.map(ofRun);
  });
  return [...new Set(names)].sort(compareNames);
}
