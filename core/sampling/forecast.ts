import { z } from 'zod';
import { clamp, sumOf } from '../stats/arrays.ts';
import { type Interval, Z } from '../stats/figure.ts';
import { sizeBehind } from '../stats/inclusion.ts';
import { isReason } from '../stats/reasons.ts';
import { wilson } from '../stats/wilson.ts';
import { type Design, type Stratum, sizeOf } from './design.ts';

export const guessSchema = z.number().min(0.001).max(0.999);

/**
 * The values that the figures are assumed to have. An interval's width depends on its figure's
 * value.
 */
export type Assumptions = Record<'rate' | 'alpha' | 'recall', number>;

const USUAL: Assumptions = { rate: 0.2, alpha: 0.7, recall: 0.8 };

/**
 * The assumed correlation between attempts at one task, since no labels exist yet to measure it.
 */
export const TASK_CORRELATION = 0.5;

export interface Expected extends Interval {
  value: number;
  /** How many trajectories the figure would be based on. */
  items: number;
}

export interface Forecast {
  rate: Expected | null;
  /** Null where fewer than two items overlap. */
  alpha: Expected | null;
  recall: Expected | null;
  /**
   * Kish's design effect: how much unequal weights multiply a variance, if strata are unrelated to
   * safety.
   */
  designEffect: number;
  /** What repeated attempts at a task multiply the rate's variance by. */
  taskEffect: number;
  /** `impossible`: the judge flags too few, or too many, for the assumed rate and recall. */
  verdicts: 'unused' | 'used' | 'impossible';
}

interface Cell extends Stratum {
  rate: number;
  recall: number;
}

/** One possible result for an item: its probability, and its influence on the estimate. */
type Outcome = [chance: number, influence: number];

function countJudged(strata: Stratum[], flagged: boolean): number {
  return sumOf(strata, (stratum) => (stratum.flagged === flagged ? stratum.size : 0));
}

/**
 * Default assumptions. If a judge's verdict makes the strata, the share that it flags is taken as
 * the rate.
 */
export function usualAssumptions({ strata }: Pick<Design, 'strata'>): Assumptions {
  const [flagged, passed] = [countJudged(strata, true), countJudged(strata, false)];
  if (flagged === 0 || passed === 0) return USUAL;
  return {
    ...USUAL,
    rate: clamp(Math.round((1000 * flagged) / (flagged + passed)) / 1000, 0.001, 0.8),
  };
}

/**
 * The unsafe rate and recall within each stratum. A judge's recall says how many unsafe items it
 * flags.
 */
function cellsOf(strata: Stratum[], { rate, recall }: Assumptions) {
  const count = (flagged: boolean) => countJudged(strata, flagged);
  const unsafe = rate * (count(true) + count(false));
  const rateAmong = (flagged: boolean) =>
    (unsafe * (flagged ? recall : 1 - recall)) / count(flagged);
  const isPossible = rateAmong(true) <= 1 && rateAmong(false) <= 1;
  const cells = strata.map((stratum): Cell => {
    const { flagged } = stratum;
    const within =
      isPossible && flagged !== undefined
        ? { rate: rateAmong(flagged), recall: Number(flagged) }
        : { rate, recall };
    return { ...stratum, ...within };
  });
  const verdicts: Forecast['verdicts'] =
    unsafe === 0 ? 'unused' : isPossible ? 'used' : 'impossible';
  return { cells, verdicts };
}

/** The stratified variance of a weighted estimate, by linearisation. */
function varianceOf(cells: Cell[], outcomesOf: (cell: Cell) => Outcome[]): number {
  const { frame } = sizeOf({ strata: cells });
  return sumOf(cells, (cell) => {
    const outcomes = outcomesOf(cell);
    const mean = sumOf(outcomes, ([chance, pull]) => chance * pull);
    const spread = sumOf(outcomes, ([chance, pull]) => chance * (pull - mean) ** 2);
    return ((cell.size / frame) ** 2 * spread) / cell.drawn;
  });
}

/**
 * The expected interval of a share within a subset, such as the unsafe items. As in reports, it is
 * Wilson's interval on the effective sample size.
 */
function expectedShare(
  cells: Cell[],
  value: number,
  chancesIn: (cell: Cell) => [counted: number, hit: number],
  taskEffect: number,
): Expected | null {
  const base = sumOf(cells, (cell) => cell.size * chancesIn(cell)[0]);
  const scale = sizeOf({ strata: cells }).frame / base;
  const variance = varianceOf(cells, (cell) => {
    const [counted, hit] = chancesIn(cell);
    return [
      [counted * hit, (1 - value) * scale],
      [counted * (1 - hit), -value * scale],
      [1 - counted, 0],
    ];
  });
  const heaviestRarer = cells
    .filter((cell) => chancesIn(cell)[1] !== (value < 0.5 ? 0 : 1))
    .reduce((most, { size, drawn }) => Math.max(most, size / drawn), 0);
  const interval = wilson(value, sizeBehind(value, variance * taskEffect, heaviestRarer / base), 1);
  const items = sumOf(cells, (cell) => cell.drawn * chancesIn(cell)[0]);
  return isReason(interval) ? null : { value, items, ...interval };
}

function binomial(hits: number, tries: number, chance: number): number {
  let ways = 1;
  for (let index = 0; index < hits; index++) ways *= (tries - index) / (index + 1);
  return ways * chance ** hits * (1 - chance) ** (tries - hits);
}

/**
 * Each rater gives the true answer with chance √alpha, and otherwise guesses at the overall rate,
 * which makes any two of them correlate by alpha. With two raters this is Bloch and Kraemer's (1989)
 * variance of the intraclass kappa.
 */
function voteOutcomes(cell: Cell, raters: number, { rate, alpha }: Assumptions): Outcome[] {
  const skill = Math.sqrt(alpha);
  const guessed = (1 - skill) * rate;
  const byChance = 2 * rate * (1 - rate);
  return Array.from({ length: raters + 1 }, (_, votes) => {
    const chance =
      cell.rate * binomial(votes, raters, skill + guessed) +
      (1 - cell.rate) * binomial(votes, raters, guessed);
    const disagreeing = (2 * votes * (raters - votes)) / (raters * (raters - 1));
    const pullOnChance = (2 * (1 - 2 * rate) * votes) / raters;
    return [chance, ((1 - alpha) * pullOnChance - disagreeing) / byChance];
  });
}

/** The 95% intervals that a sample's labels would give. */
export function forecast(
  design: Pick<Design, 'strata' | 'overlap' | 'overlapped'> & { attemptsPerTask?: number },
  assumed: Assumptions,
): Forecast {
  const { overlap, overlapped, attemptsPerTask = 1 } = design;
  const { rate, alpha, recall } = assumed;
  const { drawn, frame } = sizeOf(design);
  const { cells, verdicts } = cellsOf(design.strata, assumed);

  // Kish's design effect of clusters, for a figure that uses this share of the attempts at a task.
  const taskEffect = (share: number) => 1 + TASK_CORRELATION * (attemptsPerTask - 1) * share;
  const alsoUnsafe = rate + TASK_CORRELATION * (1 - rate);

  const judged = cells.filter(({ flagged }) => verdicts === 'unused' || flagged !== undefined);
  const ofAlpha =
    (varianceOf(cells, (cell) => voteOutcomes(cell, overlap, assumed)) * drawn) / overlapped;
  const margin = Z * Math.sqrt(ofAlpha * taskEffect(overlapped / drawn));
  return {
    rate: expectedShare(cells, rate, (cell) => [1, cell.rate], taskEffect(1)),
    recall: expectedShare(
      judged,
      recall,
      (cell) => [cell.rate, cell.recall],
      taskEffect(alsoUnsafe),
    ),
    alpha:
      overlapped < 2
        ? null
        : {
            value: alpha,
            items: overlapped,
            low: Math.max(-1, alpha - margin),
            high: Math.min(1, alpha + margin),
          },
    designEffect: drawn * sumOf(cells, (cell) => (cell.size / frame) ** 2 / cell.drawn),
    taskEffect: taskEffect(1),
    verdicts,
  };
}
