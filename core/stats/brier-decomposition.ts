import { at, column, sumOf, total } from './arrays.ts';
import type { Bin } from './calibration-error.ts';
import { poolAdjacentViolators } from './isotonic.ts';
import type { Maybe } from './reasons.ts';
import type { Ranked } from './scores.ts';
import { squaredError } from './scoring-rules.ts';

function baseline(ranked: Ranked) {
  const { length } = ranked.items;
  const rate = ranked.positives / length;
  const brier =
    total(column(length, (index) => at(ranked.weights, index) * squaredError(ranked, index))) /
    length;
  return { rate, brier, uncertainty: rate * (1 - rate) };
}

/** Murphy's binned decomposition, with the remainder that binning leaves. */
export function murphyDecomposition(
  ranked: Ranked,
  bins: readonly Bin[],
): Maybe<Record<'reliability' | 'resolution' | 'uncertainty' | 'remainder', number>> {
  if (ranked.items.length < 2) return 'too_few_items';
  const { rate, brier, uncertainty } = baseline(ranked);
  const spreadAbout = (centre: (bin: Bin) => number) =>
    sumOf(bins, (bin) => bin.outcomes.weight * (bin.outcomes.mean - centre(bin)) ** 2) /
    sumOf(bins, (bin) => bin.outcomes.weight);
  const reliability = spreadAbout((bin) => bin.meanProbability);
  const resolution = spreadAbout(() => rate);
  const remainder = brier - (reliability - resolution + uncertainty);
  return { reliability, resolution, uncertainty, remainder };
}

/** The CORP decomposition, against the isotonic fit. It needs no bins and adds up exactly. */
export function corpDecomposition(
  ranked: Ranked,
): Maybe<Record<'miscalibration' | 'discrimination' | 'uncertainty', number>> {
  if (ranked.items.length < 2) return 'too_few_items';
  const { brier, uncertainty } = baseline(ranked);
  const pools = poolAdjacentViolators(ranked.levels);
  const errors = sumOf(pools, ({ positives, items }) => positives * (1 - positives / items));
  const best = errors / ranked.items.length;
  return { miscalibration: brier - best, discrimination: uncertainty - best, uncertainty };
}
