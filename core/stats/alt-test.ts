import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { memoize } from '../util/memoize.ts';
import { sumOf } from './arrays.ts';
import { ZERO_VARIANCE } from './figure.ts';
import { weightOf } from './inclusion.ts';
import type { Maybe } from './reasons.ts';
import { TaskMean } from './task-mean.ts';
import type { VotedItem, VoteSet } from './votes.ts';

interface AltTestResult {
  winningRate: number;
  advantageProbability: number;
  passed: boolean;
  raters: { rater: number; items: number; advantage: number; p: number | null; won: boolean }[];
}

interface Settings {
  /**
   * The distance between two answers: 0 or 1 to score by accuracy, or the squared gap to score by
   * RMSE.
   */
  loss: (first: number, second: number) => number;
  epsilon: number;
}

const MIN_ITEMS = 30;
const FALSE_DISCOVERY_RATE = 0.05;
/** Losses this close are a tie, so that rounding in the order of summation decides nothing. */
const TIE = 1e-9;

/**
 * The alternative annotator test (Calderon, Reichart and Dror, 2025). With each rater left out in
 * turn, is the judge as close to the others as that rater is, give or take epsilon?
 */
export function altTest(
  items: readonly (VotedItem & { verdict: number })[],
  raters: number,
  { loss, epsilon }: Settings,
): Maybe<AltTestResult> {
  const contests = Array.from({ length: raters }, (_, rater) => ({
    rater,
    judgeWins: 0,
    raterLead: new TaskMean(),
  }));
  const totalLoss = ({ counts }: VoteSet, answer: number) => {
    let total = 0;
    for (const { category, count } of counts) total += count * loss(answer, category);
    return total;
  };
  const leadsOn = memoize((panel: VoteSet) =>
    memoize((verdict: number) =>
      panel.votes.flatMap(({ rater, category }) => {
        const gap =
          totalLoss(panel, verdict) - loss(verdict, category) - totalLoss(panel, category);
        const contest = contests[rater];
        return contest ? { contest, lead: Math.abs(gap) <= TIE ? 0 : Math.sign(gap) } : [];
      }),
    ),
  );
  items.forEach((item) => {
    const { task, inclusion, panel, verdict } = item;
    if (panel.votes.length < 2) return;
    for (const { contest, lead } of leadsOn(panel)(verdict)) {
      if (lead <= 0) contest.judgeWins += weightOf(item);
      contest.raterLead.add(task, lead, inclusion);
    }
  });
  const tested = contests
    .filter(({ raterLead }) => raterLead.count >= MIN_ITEMS)
    .map(({ rater, judgeWins, raterLead }) => ({
      rater,
      items: raterLead.count,
      advantage: judgeWins / raterLead.weight,
      p: chanceOfLeadBelow(raterLead, epsilon),
    }));
  if (tested.length < 3) return 'too_few_raters';

  const cutoff = benjaminiYekutieli(tested.map(({ p }) => p ?? 1));
  const results = tested.map((each) => ({ ...each, won: each.p !== null && each.p <= cutoff }));
  const winningRate = results.filter(({ won }) => won).length / results.length;
  return {
    winningRate,
    advantageProbability: sumOf(results, ({ advantage }) => advantage) / results.length,
    passed: winningRate >= 0.5,
    raters: results,
  };
}

/** The p-value of a one-sided t-test that the rater's mean lead is under epsilon. */
function chanceOfLeadBelow(lead: TaskMean, epsilon: number): number | null {
  const { mean, variance, count, inflation } = lead;
  if (inflation === Infinity) return null;
  if (variance * inflation < ZERO_VARIANCE) return mean === epsilon ? null : Number(mean > epsilon);
  return tCdf((mean - epsilon) / Math.sqrt((variance * inflation) / (count - 1)), count - 1);
}

/** The largest p-value that is rejected, or −1 if none is. */
function benjaminiYekutieli(pValues: number[]): number {
  const harmonic = sumOf(pValues.keys(), (index) => 1 / (index + 1));
  const step = FALSE_DISCOVERY_RATE / (pValues.length * harmonic);
  return pValues.toSorted((a, b) => a - b).findLast((p, index) => p <= (index + 1) * step) ?? -1;
}
