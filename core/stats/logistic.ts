import { addTo, at, column } from './arrays.ts';
import { type Levels, logit } from './scores.ts';

/** The log odds of a positive, as a line in the logit of the judge's probability. */
export interface Line {
  intercept: number;
  slope: number;
}

/** The information matrix, which is symmetric. */
interface Information {
  intercept: number;
  cross: number;
  slope: number;
}

interface Model {
  /** What a positive and a negative item count as. */
  targets?: { positive: number; negative: number };
  /** Fits only the intercept, with a slope of 1. */
  fixedSlope?: boolean;
}

/** At each score, `hits` of `items` are positive. */
type Points = Record<'scores' | 'items' | 'hits', Float64Array>;

const MAX_ITERATIONS = 200;
/** Newton's method squares its error, so a step this small leaves next to none. */
const CONVERGED = 1e-6;
/** With more points than this, a fit to this many is found first, as the place to start. */
const ROUGH_POINTS = 2000;

export function hasConstantScore({ probabilities }: Levels): boolean {
  return logit(at(probabilities, 0)) === logit(at(probabilities, probabilities.length - 1));
}

export function fitLogistic(
  { probabilities, positives, negatives }: Levels,
  { targets = { positive: 1, negative: 0 }, fixedSlope = false }: Model = {},
): Line & { information: Information } {
  const { length } = probabilities;
  const points = {
    scores: column(length, (level) => logit(at(probabilities, level))),
    items: column(length, (level) => at(positives, level) + at(negatives, level)),
    hits: column(
      length,
      (level) => at(positives, level) * targets.positive + at(negatives, level) * targets.negative,
    ),
  };
  const origin = { intercept: 0, slope: fixedSlope ? 1 : 0 };
  if (length <= ROUGH_POINTS) return newton(points, origin, fixedSlope);
  // Merging points can separate classes that overlap, and then the rough fit runs away.
  const rough = newton(merged(points), origin, fixedSlope);
  return newton(points, Math.abs(rough.slope) < 20 ? rough : origin, fixedSlope);
}

function merged({ scores, items, hits }: Points): Points {
  const sumsOf = (valueAt: (index: number) => number) => {
    const sums = new Float64Array(ROUGH_POINTS);
    for (let index = 0; index < scores.length; index++) {
      addTo(sums, Math.floor((index * ROUGH_POINTS) / scores.length), valueAt(index));
    }
    return sums;
  };
  const sizes = sumsOf((index) => at(items, index));
  const totals = sumsOf((index) => at(items, index) * at(scores, index));
  return {
    scores: totals.map((sum, group) => sum / at(sizes, group)),
    items: sizes,
    hits: sumsOf((index) => at(hits, index)),
  };
}

/** Halves any step that fails, because whole ones can diverge on clipped scores. */
function newton(points: Points, start: Line, fixedSlope: boolean) {
  let fit = evaluate(points, start);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const step = fixedSlope
      ? { intercept: fit.gradient.intercept / fit.information.intercept, slope: 0 }
      : solve(fit.information, fit.gradient);
    const length = Math.hypot(step.intercept, step.slope);
    if (!Number.isFinite(length)) break;
    const from = fit;
    let scale = 1;
    do {
      fit = evaluate(points, {
        intercept: from.intercept + scale * step.intercept,
        slope: from.slope + scale * step.slope,
      });
      scale /= 2;
    } while (fit.loss > from.loss * (1 + 1e-12) && scale * length > CONVERGED);
    if (length < CONVERGED) break;
  }
  return fit;
}

/** The inverse of the information, times a vector. */
export function solve(information: Information, { intercept, slope }: Line): Line {
  const determinant = information.intercept * information.slope - information.cross ** 2;
  return {
    intercept: (information.slope * intercept - information.cross * slope) / determinant,
    slope: (information.intercept * slope - information.cross * intercept) / determinant,
  };
}

function evaluate({ scores, items, hits }: Points, { intercept, slope }: Line) {
  const gradient = { intercept: 0, slope: 0 };
  const information = { intercept: 0, cross: 0, slope: 0 };
  let loss = 0;
  for (let index = 0; index < scores.length; index++) {
    const score = at(scores, index);
    const count = at(items, index);
    const logOdds = intercept + slope * score;
    const smallOdds = Math.exp(-Math.abs(logOdds));
    const residual = at(hits, index) - (count * (logOdds > 0 ? 1 : smallOdds)) / (1 + smallOdds);
    const weight = (count * smallOdds) / ((1 + smallOdds) * (1 + smallOdds));
    loss += count * (Math.max(logOdds, 0) + Math.log(1 + smallOdds)) - at(hits, index) * logOdds;
    gradient.intercept += residual;
    gradient.slope += residual * score;
    information.intercept += weight;
    information.cross += weight * score;
    information.slope += weight * score * score;
  }
  return { intercept, slope, loss, gradient, information };
}
