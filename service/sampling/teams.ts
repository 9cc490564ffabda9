import type { PlanOutline } from '../../core/contract/sampling.ts';
import { Assigner } from '../../core/sampling/assigner.ts';
import type { Random } from '../../core/sampling/shuffle.ts';
import type { Roster } from './roster.ts';

export interface Team {
  item: number;
  /** The raters' numbers in the roster. */
  raters: number[];
  /** Some of these raters already had the item, because no others were free. */
  hasMet: boolean;
}

/**
 * Items come stratum by stratum, each in random order. So overlapping every nth item spreads the
 * overlap evenly over the strata, and assigning in turn gives every rater the same mix of strata.
 */
export function assignTeams(
  items: number[],
  roster: Roster,
  { overlap, overlapShare, isSample }: { overlap: number; overlapShare: number; isSample: boolean },
  random: Random,
): Team[] {
  const wanted = Math.round(items.length * overlapShare);
  const offset = Math.floor(random() * items.length);
  const overlappedBefore = (index: number) => Math.floor((index * wanted + offset) / items.length);
  const needs = items.map((item, index) => ({
    item,
    count: overlappedBefore(index + 1) > overlappedBefore(index) ? overlap : 1,
  }));

  const assigner = new Assigner(roster.names.length, random);
  // Items with one rater go last, where they cannot unbalance the pairs.
  const teams = needs
    .sort((a, b) => b.count - a.count)
    .map(({ item, count }) => {
      const free = roster.freeFor(item);
      // A sample must keep every item that it drew, even an item that most raters have already had.
      const shortfall = isSample ? Math.max(0, count - free.length) : 0;
      const having = roster.ratersOf(item).slice(0, shortfall);
      const raters = [...having, ...assigner.deal(count - shortfall, free, having)];
      return { item, raters, hasMet: shortfall > 0 };
    });
  const isMovable = ({ item, raters }: Team) =>
    raters.length > 1 && roster.ratersOf(item).length === 0;
  assigner.evenPairs(teams.filter(isMovable).map(({ raters }) => raters));
  return teams;
}

export function sharedRange(raterCount: number, teams: Team[]): PlanOutline['shared'] {
  if (raterCount < 2) return null;
  const shared = new Array<number>((raterCount * (raterCount - 1)) / 2).fill(0);
  for (const { raters } of teams) {
    for (const a of raters) {
      for (const b of raters) {
        const pair = (a * (a - 1)) / 2 + b;
        if (b < a) shared[pair] = (shared[pair] ?? 0) + 1;
      }
    }
  }
  return { fewest: Math.min(...shared), most: Math.max(...shared) };
}
