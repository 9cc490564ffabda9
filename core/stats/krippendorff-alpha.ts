import { addTo, at } from './arrays.ts';
import { type Replicated, resample, type Tally, totalOf } from './bootstrap.ts';
import type { Disagreement } from './disagreement.ts';
import type { Draws } from './draws.ts';
import { totalWeightOf, weightOf } from './inclusion.ts';
import type { Maybe } from './reasons.ts';
import { unseenWeight } from './unseen.ts';
import {
  countPanels,
  panelsOfEachKind,
  type VotedItem,
  type VoteSet,
  whyNoCoefficient,
} from './votes.ts';

/** The sums are the number of items, then the votes for each category, then the disagreement. */
const [ITEMS, MARGINS] = [0, 1];

/** Subtracting weights can leave this much of a vote, as rounding error. */
const ROUNDING = 1e-6;

/** One minus observed over expected disagreement, on items with at least two votes. */
export function krippendorffAlpha(
  shared: readonly VotedItem[],
  scale: Disagreement,
  draws: Draws,
): Replicated {
  const oneVote = meanWeightOf(shared);
  const heaviest = unseenWeight(shared);
  const unseen = panelsOfEachKind(shared, scale.categories).map(
    ({ counts, votes }) =>
      (sums: Float64Array) =>
        addVotes(sums, scale, counts, votes.length, heaviest),
  );
  const replicate = resample(shared, { ...tallyOn(scale), unseen }, draws);
  return replicate((sums) => alphaOf(sums, scale, oneVote), [-1, 1]);
}

/** Alpha with each rater left out in turn, found by changing only that rater's items. */
export function alphaWithoutEachRater(
  shared: readonly VotedItem[],
  scale: Disagreement,
  raters: number,
): Maybe<number>[] {
  const total = totalOf(shared, tallyOn(scale));
  const sums = Array.from({ length: raters }, () => total.slice());
  for (const { panel, items, weight } of countPanels(shared)) {
    const { votes, counts } = panel;
    for (const { rater, category } of votes) {
      const own = sums[rater];
      if (!own) continue;
      const rest = counts.map((each) =>
        each.category === category ? { category, count: each.count - 1 } : each,
      );
      addVotes(own, scale, counts, votes.length, -weight);
      if (votes.length > 2) addVotes(own, scale, rest, votes.length - 1, weight);
      else addTo(own, ITEMS, -items);
    }
  }
  const oneVote = meanWeightOf(shared);
  return sums.map((own) => alphaOf(own, scale, oneVote));
}

/**
 * The weight of one vote, which is not paired with itself. Using the mean keeps alpha independent
 * of the weights' scale.
 */
function meanWeightOf(shared: readonly VotedItem[]): number {
  return totalWeightOf(shared) / shared.length;
}

function tallyOn(scale: Disagreement): Tally<VotedItem> {
  return {
    width: MARGINS + scale.categories + scale.width,
    add(item, sums) {
      addTo(sums, ITEMS, 1);
      addVotes(sums, scale, item.panel.counts, item.panel.votes.length, weightOf(item));
    },
  };
}

function addVotes(
  sums: Float64Array,
  scale: Disagreement,
  counts: VoteSet['counts'],
  votes: number,
  times: number,
): void {
  for (const low of counts) {
    addTo(sums, MARGINS + low.category, times * low.count);
    for (const high of counts) {
      if (high.category <= low.category) continue;
      const weight = (times * low.count * high.count) / (votes - 1);
      scale.observe(sums, MARGINS + scale.categories, low.category, high.category, weight);
    }
  }
}

function alphaOf(sums: Float64Array, scale: Disagreement, oneVote: number): Maybe<number> {
  const margins = sums.subarray(MARGINS, MARGINS + scale.categories);
  let [votes, used] = [0, 0];
  for (const margin of margins) {
    votes += margin;
    if (margin > ROUNDING) used++;
  }
  const reason = whyNoCoefficient(at(sums, ITEMS), used);
  if (reason) return reason;
  const { within, overall } = scale.totals(sums.subarray(MARGINS + scale.categories), margins);
  // Options such as "1" and "1.0" are two categories with one value.
  return overall > 0 ? 1 - ((votes - oneVote) * within) / overall : 'one_category';
}
