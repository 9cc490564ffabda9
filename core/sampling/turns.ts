import type { Role } from '../model/label.ts';
import { type Random, shuffled } from './shuffle.ts';

/** One turn in a rater's part of a planned queue. A hidden gold item is a rating like any other. */
export interface Assignment {
  item: number;
  role: Exclude<Role, 'adjudication'>;
}

export interface RaterShare {
  practice: number[];
  ratings: number[];
  checks: number[];
  repeats: number;
}

/** At least this many other items come between a repeat and its first showing. */
export function repeatGap(length: number): number {
  return Math.floor(length / 2);
}

/**
 * Practice comes first. The rest is shuffled, so that an unfinished part is still a random sample.
 */
export function orderTurns(
  { practice, ratings, checks, repeats }: RaterShare,
  random: Random,
): Assignment[] {
  const order = shuffled([...ratings, ...checks], random);
  const turns = order.map((item, place) => ({ item, place, role: 'rating' as Assignment['role'] }));
  const gap = repeatGap(order.length);
  const early = turns
    .slice(0, gap && order.length - gap)
    .filter(({ item }) => !checks.includes(item));
  for (const { item, place } of shuffled(early, random).slice(0, repeats)) {
    const earliest = place + gap;
    turns.push({ item, role: 'repeat', place: earliest + random() * (order.length - earliest) });
  }
  return [
    ...shuffled(practice, random).map((item): Assignment => ({ item, role: 'practice' })),
    ...turns.sort((a, b) => a.place - b.place).map(({ item, role }) => ({ item, role })),
  ];
}
