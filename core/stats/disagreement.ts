import { addTo, at } from './arrays.ts';
import { countPanels, panelsOfEachKind, type VotedItem } from './votes.ts';

/** How Krippendorff's alpha measures disagreement on one kind of scale. */
export interface Disagreement {
  categories: number;
  /** The number of sums that hold the observed disagreement. */
  width: number;
  /** Adds a weighted pair of categories to the sums, which start at `offset`. */
  observe(sums: Float64Array, offset: number, low: number, high: number, weight: number): void;
  /** The disagreement over unordered pairs of votes: within items, and among all the votes. */
  totals(observed: Float64Array, margins: Float64Array): { within: number; overall: number };
}

type Distance = (first: number, second: number) => number;

/** Up to this many categories, every resample visits every pair of them. */
const EXACT_CATEGORIES = 100;

export function nominal(categories: number): Disagreement {
  return fixed(
    categories,
    () => 1,
    (margins) => {
      let [votes, alike] = [0, 0];
      for (const margin of margins) {
        votes += margin;
        alike += margin ** 2;
      }
      return (votes ** 2 - alike) / 2;
    },
  );
}

export function intervalDisagreement(values: readonly number[]): Disagreement {
  const positions = Float64Array.from(values);
  return fixed(
    values.length,
    (first, second) => (at(positions, first) - at(positions, second)) ** 2,
    (margins) => squaredGaps(margins, positions),
  );
}

/** Distances are squared gaps between mid-ranks, which move with the margins of each resample. */
export function ordinal(categories: number, shared: readonly VotedItem[]): Disagreement {
  const slots = new Map<number, number>();
  const panels = [...shared.map(({ panel }) => panel), ...panelsOfEachKind(shared, categories)];
  for (const { counts } of new Set(panels)) {
    for (const low of counts) {
      for (const high of counts) {
        const pair = low.category * categories + high.category;
        if (low.category < high.category && !slots.has(pair)) slots.set(pair, slots.size);
      }
    }
  }
  return {
    categories,
    width: slots.size,
    observe(sums, offset, low, high, weight) {
      addTo(sums, offset + (slots.get(low * categories + high) ?? 0), weight);
    },
    totals(observed, margins) {
      let below = 0;
      const ranks = margins.map((margin) => {
        below += margin;
        return below - margin / 2;
      });
      let within = 0;
      for (const [pair, slot] of slots) {
        const gap = at(ranks, Math.floor(pair / categories)) - at(ranks, pair % categories);
        within += at(observed, slot) * gap ** 2;
      }
      return { within, overall: squaredGaps(margins, ranks) };
    },
  };
}

/** Disagreement by any distance function, such as a distance between sets. */
export function byDistance(
  categories: number,
  distance: Distance,
  shared: readonly VotedItem[],
): Disagreement {
  const overall =
    categories <= EXACT_CATEGORIES
      ? allPairs(categories, distance)
      : tangentAtSample(categories, distance, shared);
  return fixed(categories, distance, overall);
}

function fixed(
  categories: number,
  distance: Distance,
  overall: (margins: Float64Array) => number,
): Disagreement {
  return {
    categories,
    width: 1,
    observe: (sums, offset, low, high, weight) => addTo(sums, offset, weight * distance(low, high)),
    totals: (observed, margins) => ({ within: at(observed, 0), overall: overall(margins) }),
  };
}

function squaredGaps(margins: Float64Array, positions: Float64Array): number {
  const votes = margins.reduce((sum, margin) => sum + margin, 0);
  const mean = margins.reduce((sum, margin, k) => sum + margin * at(positions, k), 0) / votes;
  return (
    votes * margins.reduce((sum, margin, k) => sum + margin * (at(positions, k) - mean) ** 2, 0)
  );
}

function allPairs(categories: number, distance: Distance) {
  const distances = new Float64Array(categories ** 2).map((_, pair) =>
    distance(Math.floor(pair / categories), pair % categories),
  );
  return (margins: Float64Array) => {
    let sum = 0;
    for (let high = 1; high < categories; high++) {
      for (let low = 0; low < high; low++) {
        sum += at(margins, low) * at(margins, high) * at(distances, high * categories + low);
      }
    }
    return sum;
  };
}

/**
 * A linear approximation of the overall disagreement. It is exact at the sample's margins, near
 * which resamples fall.
 */
function tangentAtSample(categories: number, distance: Distance, shared: readonly VotedItem[]) {
  const sample = new Float64Array(categories);
  for (const { panel, weight } of countPanels(shared)) {
    for (const { category, count } of panel.counts) addTo(sample, category, weight * count);
  }
  const size = sample.reduce((sum, margin) => sum + margin, 0);
  const meanDistances = sample.map(
    (_, from) => sample.reduce((sum, margin, to) => sum + margin * distance(from, to), 0) / size,
  );
  const reach = (margins: Float64Array) =>
    margins.reduce((sum, margin, k) => sum + margin * at(meanDistances, k), 0);
  const meanAtSample = reach(sample) / size;
  return (margins: Float64Array) => {
    const votes = margins.reduce((sum, margin) => sum + margin, 0);
    return votes * reach(margins) - (votes ** 2 * meanAtSample) / 2;
  };
}
