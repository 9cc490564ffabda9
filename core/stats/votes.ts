import { sumOf } from './arrays.ts';
import { weightOf } from './inclusion.ts';
import type { ReasonCode } from './reasons.ts';
import type { OfTask } from './task-mean.ts';

/** Statistics know raters and categories only by their positions. */
export interface Vote {
  rater: number;
  category: number;
}

/** The votes on one item. Items with the same votes can share one object, and so share work. */
export interface VoteSet {
  /** In ascending order of rater. */
  votes: readonly Vote[];
  /** The categories that were chosen, in ascending order. */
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

/**
 * The uniquely most frequent category, or null. If `without` is given, one vote for that category
 * is left out.
 */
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

/** The items with two or more votes, which are the only ones that agreement is measured on. */
export function sharedItems<Item extends VotedItem>(items: readonly Item[]): Item[] {
  return items.filter(({ panel }) => panel.votes.length >= 2);
}

/** The distinct sets of votes, each with its number of items and their weight. */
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

/** With more categories than this, no single kind of item can dominate a figure. */
const MOST_PAIRED = 12;

/**
 * Every ordered pair of categories, including equal ones. These are the kinds of item that a sample
 * may lack.
 */
export function pairsOfCategories(categories: number): [number, number][] {
  const some = Array.from(
    { length: categories > MOST_PAIRED ? 0 : categories },
    (_, category) => category,
  );
  return some.flatMap((first) => some.map((second): [number, number] => [first, second]));
}

/**
 * A set of votes of the usual size for each kind of item: unanimous, or split between two
 * categories.
 */
export function panelsOfEachKind(shared: readonly VotedItem[], categories: number): VoteSet[] {
  const size = Math.round(sumOf(shared, ({ panel }) => panel.votes.length) / (shared.length || 1));
  return pairsOfCategories(categories).map(([first, second]) =>
    voteSetOf(
      Array.from({ length: size }, (_, rater) => ({ rater, category: rater ? first : second })),
    ),
  );
}

/** Why agreement beyond chance cannot be measured on so few items or categories. Null if it can. */
export function whyNoCoefficient(items: number, categories: number): ReasonCode | null {
  if (items === 0) return 'no_overlap';
  if (items === 1) return 'too_few_items';
  return categories < 2 ? 'one_category' : null;
}

export function chanceCorrected(observed: number, chance: number): number {
  return (observed - chance) / (1 - chance);
}
