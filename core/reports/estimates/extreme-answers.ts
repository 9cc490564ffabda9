import { countPanels, majorityOf, type VoteSet } from '../../stats/votes.ts';
import type { QuestionData, Unit } from '../data/question-data.ts';

const known = new WeakMap<Unit[], number[]>();

/**
 * The categories by falling number of votes. Unlike the categories' numbers, this order does not
 * depend on their names.
 */
function commonestFirst({ units, codebook }: QuestionData): number[] {
  const cached = known.get(units);
  if (cached) return cached;
  const panels = countPanels(units);
  // Equal counts keep the order in which the categories first won an item.
  const votes = new Map(
    panels.flatMap(({ panel }) => majorityOf(panel) ?? []).map((each) => [each, 0]),
  );
  for (const { panel, items } of panels) {
    for (const { category, count } of panel.counts) {
      votes.set(category, (votes.get(category) ?? 0) + count * items);
    }
  }
  for (let category = 0; category < codebook.size; category++)
    votes.set(category, votes.get(category) ?? 0);
  const order = [...votes].sort(([, a], [, b]) => b - a).map(([category]) => category);
  known.set(units, order);
  return order;
}

/**
 * Sorts the candidates from the most like this answer to the least. If options have no order, the
 * commonest other option comes last.
 */
function byDistance(data: QuestionData, answer: number, candidates: number[]): number[] {
  const { codebook, question } = data;
  const isOrdered = question.type === 'ordinal' || question.type === 'step';
  const distance = (category: number) =>
    isOrdered
      ? Math.abs(codebook.placeOf(category) - codebook.placeOf(answer))
      : Number(category !== answer);
  const order = commonestFirst(data);
  return candidates.toSorted(
    (a, b) => distance(a) - distance(b) || order.indexOf(b) - order.indexOf(a),
  );
}

export function commonest(data: QuestionData): number {
  return commonestFirst(data)[0] ?? 0;
}

/** The answer that is furthest from this one. */
export function opposite(data: QuestionData, answer: number): number {
  if (data.codebook.size === 2) return 1 - answer;
  return byDistance(data, answer, commonestFirst(data)).at(-1) ?? answer;
}

/** The answers with the most votes, the commonest first. Empty if the item has no vote. */
export function leadingIn(data: QuestionData, { counts }: VoteSet): number[] {
  const most = Math.max(0, ...counts.map(({ count }) => count));
  const order = commonestFirst(data);
  return counts
    .filter(({ count }) => count === most)
    .map(({ category }) => category)
    .sort((a, b) => order.indexOf(a) - order.indexOf(b));
}

/** The reference that would make a verdict right or wrong. A tie can go only to one of its sides. */
export function referenceMaking(data: QuestionData, unit: Unit, verdict: number, isRight: boolean) {
  const tied = data.codebook.size === 2 ? [] : leadingIn(data, unit.panel);
  if (tied.length < 2) return isRight ? verdict : opposite(data, verdict);
  return byDistance(data, verdict, tied).at(isRight ? 0 : -1) ?? verdict;
}
