import { addTo, at } from './arrays.ts';
import type { Levels } from './scores.ts';

/** The log odds of a positive, as a line in the logit of the judge's probability. */
export interface LogitLine {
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
  /** The target values for a positive and a negative item. */
  targets: { positive: number; negative: number };
  /** Fits only the intercept, with a slope of 1. */
  fixedSlope: boolean;
}

type Points = Omit<Levels, 'probabilities' | 'logitOf'>;
type Fitted = LogitLine & { information: Information };

const MAX_ITERATIONS = 200;
const CONVERGED = 1e-8;
/** With more points than this, a rough fit to this many merged points gives the starting values. */
const ROUGH_POINTS = 2000;

/** The least and greatest logit at which any of the counts is above zero. */
export function logitRange({ logits }: Levels, ...counts: Float64Array[]) {
  const isUsed = (_: number, level: number) => counts.some((each) => at(each, level) > 0);
  return { least: logits.find(isUsed) ?? 0, most: logits.findLast(isUsed) ?? 0 };
}

export function hasConstantScore(levels: Levels): boolean {
  const { least, most } = logitRange(levels, levels.positives, levels.negatives);
  return least === most;
}

export function fitLogistic(points: Points, changes: Partial<Model> = {}): Fitted {
  const model = { targets: { positive: 1, negative: 0 }, fixedSlope: false, ...changes };
  const origin = { intercept: 0, slope: model.fixedSlope ? 1 : 0 };
  if (points.logits.length <= ROUGH_POINTS) return newton(points, model, origin);
  // Merging points can separate classes that overlap, and then the rough fit diverges.
  const rough = newton(merged(points), model, origin);
  return newton(points, model, Math.abs(rough.slope) < 20 ? rough : origin);
}

/** The inverse of the information, times a vector. */
export function solve(information: Information, { intercept, slope }: LogitLine): LogitLine {
  const determinant = information.intercept * information.slope - information.cross ** 2;
  return {
    intercept: (information.slope * intercept - information.cross * slope) / determinant,
    slope: (information.intercept * slope - information.cross * intercept) / determinant,
  };
}

function merged(points: Points): Points {
  const sums = new Float64Array(ROUGH_POINTS);
  const positives = new Float64Array(ROUGH_POINTS);
  const negatives = new Float64Array(ROUGH_POINTS);
  for (let index = 0; index < points.logits.length; index++) {
    const group = Math.floor((index * ROUGH_POINTS) / points.logits.length);
    const items = at(points.positives, index) + at(points.negatives, index);
    addTo(sums, group, items * at(points.logits, index));
    addTo(positives, group, at(points.positives, index));
    addTo(negatives, group, at(points.negatives, index));
  }
  const logits = sums.map((sum, group) => sum / (at(positives, group) + at(negatives, group) || 1));
  return { logits, positives, negatives };
}

/**
 * Newton's method. A step that fails is halved, because full steps can diverge on clipped scores.
 */
function newton(points: Points, model: Model, start: LogitLine): Fitted {
  let best = evaluate(points, model, start);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const from = best;
    const step = model.fixedSlope
      ? { intercept: from.gradient.intercept / from.information.intercept, slope: 0 }
      : solve(from.information, from.gradient);
    const length = Math.hypot(step.intercept, step.slope);
    if (!Number.isFinite(length) || length < CONVERGED) break;
    let scale = 1;
    do {
      best = evaluate(points, model, {
        intercept: from.intercept + scale * step.intercept,
        slope: from.slope + scale * step.slope,
      });
      scale /= 2;
    } while (best.loss > from.loss * (1 + 1e-12) && scale * length > CONVERGED);
  }
  return best;
}

function evaluate({ logits, positives, negatives }: Points, { targets }: Model, line: LogitLine) {
  const { intercept, slope } = line;
  const gradient = { intercept: 0, slope: 0 };
  const information = { intercept: 0, cross: 0, slope: 0 };
  let loss = 0;
  for (let index = 0; index < logits.length; index++) {
    const items = at(positives, index) + at(negatives, index);
    if (items === 0) continue;
    const hits = at(positives, index) * targets.positive + at(negatives, index) * targets.negative;
    const score = at(logits, index);
    const logOdds = intercept + slope * score;
    const smallOdds = Math.exp(-Math.abs(logOdds));
    const residual = hits - (items * (logOdds > 0 ? 1 : smallOdds)) / (1 + smallOdds);
    const weight = (items * smallOdds) / ((1 + smallOdds) * (1 + smallOdds));
    loss += items * (Math.max(logOdds, 0) + Math.log(1 + smallOdds)) - hits * logOdds;
    gradient.intercept += residual;
    gradient.slope += residual * score;
    information.intercept += weight;
    information.cross += weight * score;
    information.slope += weight * score * score;
  }
  return { intercept, slope, loss, gradient, information };
}
