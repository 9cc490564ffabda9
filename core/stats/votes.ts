import { sumOf } from './arrays.ts';
import { weightOf } from './inclusion.ts';
import type { ReasonCode } from './reasons.ts';
import type { OfTask } from './task-mean.ts';

/** Statistics know raters and categories only by their positions. */
export interface Vote {
  rater: number;
  category: number;
}

/** The ratings of one item. Items rated alike can share one, and then share work. */
export interface VoteSet {
  /** By rising rater. */
  votes: readonly Vote[];
  /** By rising category, for those that were chosen. */
  counts: readonly { category: number; count: number }[];
}

export interface VotedItem extends OfTask {
  panel: VoteSet;
}

export function voteSetOf(votes: readonly Vote[]): VoteSet {
  const counts: { category: number; count: number }[] = [];
  for (const { category } of votes) {
    const entry = counts.find((each) => each.category === category);
    if (entry) entry.count++;
    else counts.push({ category, count: 1 });
  }
  return { votes, counts: counts.sort((a, b) => a.category - b.category) };
}

/** The uniquely most frequent category, or null. One vote for `without` can be set aside. */
export function majorityOf({ counts }: VoteSet, without?: number): number | null {
  let winner: number | null = null;
  let most = 0;
  for (const { category, count } of counts) {
    const votes = category === without ? count - 1 : count;
    if (votes === most) winner = null;
    else if (votes > most) winner = category;
    most = Math.max(most, votes);
  }
  return winner;
}

/** Agreement is measured only on these. */
export function sharedItems<Item extends VotedItem>(items: readonly Item[]): Item[] {
  return items.filter(({ panel }) => panel.votes.length >= 2);
}

/** The distinct panels, with the number of items that have each, and their weight. */
export function countPanels(items: readonly VotedItem[]) {
  const counts = new Map<VoteSet, { panel: VoteSet; items: number; weight: number }>();
  items.forEach((item) => {
    const { panel } = item;
    const count = counts.get(panel);
    if (count) {
      count.items++;
      count.weight += weightOf(item);
    } else counts.set(panel, { panel, items: 1, weight: weightOf(item) });
  });
  return [...counts.values()];
}

/** With more categories than this, no one kind of item can carry a figure. */
const MOST_PAIRED = 12;

/** Every ordered pair, of a category with itself too: the kinds of item that a sample may lack. */
export function pairsOfCategories(categories: number): [number, number][] {
  const some = Array.from(
    { length: categories > MOST_PAIRED ? 0 : categories },
    (_, category) => category,
  );
  return some.flatMap((first) => some.map((second): [number, number] => [first, second]));
}

/** A panel of the usual size for each kind of item: unanimous, or split between two categories. */
export function panelsOfEachKind(shared: readonly VotedItem[], categories: number): VoteSet[] {
  const size = Math.round(sumOf(shared, ({ panel }) => panel.votes.length) / (shared.length || 1));
  return pairsOfCategories(categories).map(([first, second]) =>
    voteSetOf(
      Array.from({ length: size }, (_, rater) => ({ rater, category: rater ? first : second })),
    ),
  );
}

/** Why agreement beyond chance cannot be measured on so little, if it cannot. */
export function whyNoCoefficient(items: number, categories: number): ReasonCode | null {
  if (items === 0) return 'no_overlap';
  if (items === 1) return 'too_few_items';
  return categories < 2 ? 'one_category' : null;
}

export function chanceCorrected(observed: number, chance: number): number {
  return (observed - chance) / (1 - chance);
}
