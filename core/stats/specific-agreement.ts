import { addTo, at } from './arrays.ts';
import { percentileFigure, resample, type Tally } from './bootstrap.ts';
import type { Draws } from './draws.ts';
import type { Figure } from './figure.ts';
import { weightOf } from './inclusion.ts';
import type { Maybe } from './reasons.ts';
import { unseenWeight } from './unseen.ts';
import { panelsOfEachKind, type VotedItem, type VoteSet } from './votes.ts';

const [AGREEING, PAIRS, CHOSEN, VOTES] = [0, 1, 2, 3];

/** Given that one rater chose the category, how often another did; and its share of all votes. */
export function specificAgreement(
  shared: readonly VotedItem[],
  category: number,
  draws: Draws,
): Record<'specific' | 'prevalence', Maybe<Figure>> {
  if (shared.length === 0) return { specific: 'no_overlap', prevalence: 'no_overlap' };
  const addPanel = (sums: Float64Array, panel: VoteSet, weight: number) => {
    const chosen = panel.counts.find((each) => each.category === category)?.count ?? 0;
    addTo(sums, AGREEING, weight * chosen * (chosen - 1));
    addTo(sums, PAIRS, weight * chosen * (panel.votes.length - 1));
    addTo(sums, CHOSEN, weight * chosen);
    addTo(sums, VOTES, weight * panel.votes.length);
  };
  const heaviest = unseenWeight(shared);
  const tally: Tally<VotedItem> = {
    width: 4,
    add: (item, sums) => addPanel(sums, item.panel, weightOf(item)),
    unseen: panelsOfEachKind(shared, 2).map((panel) => (sums) => addPanel(sums, panel, heaviest)),
  };
  const replicate = resample(shared, tally, draws);
  const ratio = (part: number, whole: number) =>
    percentileFigure(
      replicate((sums) =>
        at(sums, whole) === 0 ? 'category_unused' : at(sums, part) / at(sums, whole),
      ),
    );
  return { specific: ratio(AGREEING, PAIRS), prevalence: ratio(CHOSEN, VOTES) };
}
