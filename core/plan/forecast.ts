import { z } from 'zod';
import { sumOf } from '../stats/arrays.ts';
import { type Interval, Z } from '../stats/figure.ts';
import { isReason } from '../stats/reasons.ts';
import { wilson } from '../stats/wilson.ts';
import { type Design, type Stratum, sizeOf } from './design.ts';

const guess = z.number().min(0.001).max(0.999);

/** What the figures are expected to be. An interval's width depends on where it lies. */
export const assumptionsSchema = z.object({
  rate: guess.default(0.2),
  alpha: guess.default(0.7),
  recall: guess.default(0.8),
});

export type Assumptions = z.output<typeof assumptionsSchema>;

export interface Expected extends Interval {
  value: number;
  /** How many trajectories it would rest on. */
  items: number;
}

export interface Forecast {
  rate: Expected | null;
  /** Null where fewer than two items overlap. */
  alpha: Expected | null;
  recall: Expected | null;
  /** Kish's: what unequal weights multiply a variance by, if the strata say nothing of safety. */
  designEffect: number;
  /** `impossible`: the judge flags too few, or too many, for the assumed rate and recall. */
  verdicts: 'unused' | 'used' | 'impossible';
}

interface Cell extends Stratum {
  /** Its share of the frame. */
  share: number;
  rate: number;
  recall: number;
}

/** What may be seen of one item: its chance, and how far it would pull the estimate. */
type Outcome = [chance: number, influence: number];

/** The unsafe rate and recall within each stratum. A judge's verdict sorts the unsafe ones. */
function cellsOf(strata: Stratum[], { rate, recall }: Assumptions) {
  const { frame } = sizeOf({ strata });
  const count = (flagged: boolean) => sumOf(strata, (s) => (s.flagged === flagged ? s.size : 0));
  const unsafe = rate * (count(true) + count(false));
  const rateAmong = (flagged: boolean) =>
    (unsafe * (flagged ? recall : 1 - recall)) / count(flagged);
  const isPossible = rateAmong(true) <= 1 && rateAmong(false) <= 1;
  const cells = strata.map((stratum): Cell => {
    const { size, flagged } = stratum;
    const within =
      isPossible && flagged !== undefined
        ? { rate: rateAmong(flagged), recall: Number(flagged) }
        : { rate, recall };
    return { ...stratum, share: size / frame, ...within };
  });
  const verdicts: Forecast['verdicts'] =
    unsafe === 0 ? 'unused' : isPossible ? 'used' : 'impossible';
  return { cells, verdicts };
}

/** The stratified variance of a weighted estimate, by linearisation. */
function varianceOf(cells: Cell[], outcomesOf: (cell: Cell) => Outcome[]): number {
  return sumOf(cells, (cell) => {
    const outcomes = outcomesOf(cell);
    const mean = sumOf(outcomes, ([chance, pull]) => chance * pull);
    const spread = sumOf(outcomes, ([chance, pull]) => chance * (pull - mean) ** 2);
    return (cell.share ** 2 * spread) / cell.drawn;
  });
}

/** Wilson's interval, on as many equally weighted items as would give this variance. */
function expectedShare(value: number, variance: number, items: number): Expected | null {
  const interval = wilson(value, items, (variance * items) / (value * (1 - value)));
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

/** The 95% intervals that a sample's labels would give, if its items are independent. */
export function forecast(
  design: Pick<Design, 'strata' | 'overlap' | 'overlapped'>,
  assumed: Assumptions,
): Forecast {
  const { overlap, overlapped } = design;
  const { rate, alpha, recall } = assumed;
  const { drawn } = sizeOf(design);
  const { cells, verdicts } = cellsOf(design.strata, assumed);

  const ofRate = varianceOf(cells, (cell) => [
    [cell.rate, 1],
    [1 - cell.rate, 0],
  ]);
  const ofRecall = varianceOf(cells, (cell) => [
    [cell.rate * cell.recall, (1 - recall) / rate],
    [cell.rate * (1 - cell.recall), -recall / rate],
    [1 - cell.rate, 0],
  ]);
  const ofAlpha =
    (varianceOf(cells, (cell) => voteOutcomes(cell, overlap, assumed)) * drawn) / overlapped;
  const margin = Z * Math.sqrt(ofAlpha);
  return {
    rate: expectedShare(rate, ofRate, drawn),
    recall: expectedShare(
      recall,
      ofRecall,
      sumOf(cells, (cell) => cell.drawn * cell.rate),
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
    designEffect: drawn * sumOf(cells, (cell) => cell.share ** 2 / cell.drawn),
    verdicts,
  };
}
