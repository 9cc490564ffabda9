import { at } from './arrays.ts';
import { type Level, logit } from './scores.ts';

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

const MAX_ITERATIONS = 200;
/** Newton's method squares its error, so a step this small leaves next to none. */
const CONVERGED = 1e-7;

export function hasConstantScore(levels: readonly Level[]): boolean {
  return logit(levels[0]?.probability ?? 0) === logit(levels.at(-1)?.probability ?? 0);
}

/** Newton's method, halving any step that fails: whole ones can diverge on clipped scores. */
export function fitLogistic(
  levels: readonly Level[],
  { targets = { positive: 1, negative: 0 }, fixedSlope = false }: Model = {},
): Line & { information: Information } {
  const points = {
    scores: new Float64Array(levels.length),
    items: new Float64Array(levels.length),
    hits: new Float64Array(levels.length),
  };
  levels.forEach(({ probability, positives, negatives }, index) => {
    points.scores[index] = logit(probability);
    points.items[index] = positives + negatives;
    points.hits[index] = positives * targets.positive + negatives * targets.negative;
  });

  let fit = evaluate(points, { intercept: 0, slope: fixedSlope ? 1 : 0 });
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

function evaluate(
  { scores, items, hits }: Record<'scores' | 'items' | 'hits', Float64Array>,
  { intercept, slope }: Line,
) {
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
