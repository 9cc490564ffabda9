import { sumOf } from '../../stats/arrays.ts';
import { nominal } from '../../stats/disagreement.ts';
import { krippendorffAlpha } from '../../stats/krippendorff-alpha.ts';
import { specificAgreement } from '../../stats/specific-agreement.ts';
import { countPanels, type VotedItem, type VoteSet, voteSetOf } from '../../stats/votes.ts';
import { memoize } from '../../util/memoize.ts';
import { holds, type QuestionData, type Unit } from '../data/question-data.ts';
import { bootstrapped, toEstimate } from '../estimates/to-estimate.ts';
import type { Estimate } from '../estimates/types.ts';
import type { ConfusedOptions, OptionAgreement } from './types.ts';

export function votesFor(data: QuestionData, { counts }: VoteSet, option: number | null): number {
  return sumOf(counts, ({ category, count }) => (holds(data, category, option) ? count : 0));
}

/**
 * A binary question already asks "this option or not", so each of its options reuses the headline
 * alpha.
 */
export function optionAgreement(
  data: QuestionData,
  shared: Unit[],
  headline: Estimate,
): OptionAgreement[] {
  const { draws } = data.population;
  const panels = countPanels(shared);
  const binary = data.question.type === 'binary';
  return data.codebook.options.map((option, position) => {
    const [items, chosen] = binary ? [shared, position] : [asYesOrNo(data, shared, position), 1];
    const { specific, prevalence } = specificAgreement(items, chosen, draws);
    return {
      option,
      items: sumOf(panels, (each) => (votesFor(data, each.panel, position) > 0 ? each.items : 0)),
      prevalence: toEstimate(prevalence),
      specific: toEstimate(specific),
      alpha: binary ? headline : bootstrapped(krippendorffAlpha(items, nominal(2), draws)),
    };
  });
}

function asYesOrNo(data: QuestionData, shared: Unit[], option: number): VotedItem[] {
  const panelWith = memoize((votes: number) =>
    memoize((yes: number) =>
      voteSetOf(
        Array.from({ length: votes }, (_, rater) => ({ rater, category: Number(rater < yes) })),
      ),
    ),
  );
  return shared.map(({ task, inclusion, panel }) => ({
    task,
    inclusion,
    panel: panelWith(panel.votes.length)(votesFor(data, panel, option)),
  }));
}

/** Names an unordered pair of options by one number. */
export function pairKey({ question }: QuestionData, first: number, second: number): number {
  return Math.min(first, second) * question.options.length + Math.max(first, second);
}

/** The pairs of options where one rater chose only the first, and another rater only the second. */
export function confusionsIn(data: QuestionData, { counts }: VoteSet): Set<number> {
  const answers = counts.map(({ category }) => data.codebook.optionsIn(category));
  const pairs = new Set<number>();
  answers.forEach((mine, index) => {
    for (const yours of answers.slice(index + 1)) {
      for (const first of mine) {
        if (yours.has(first)) continue;
        for (const second of yours) if (!mine.has(second)) pairs.add(pairKey(data, first, second));
      }
    }
  });
  return pairs;
}

export function confusedOptions(data: QuestionData, shared: Unit[]): ConfusedOptions[] {
  const items = new Map<number, number>();
  for (const { panel, items: alike } of countPanels(shared)) {
    for (const key of confusionsIn(data, panel)) items.set(key, (items.get(key) ?? 0) + alike);
  }
  const ids = data.codebook.options;
  return [...items]
    .sort(([keyA, itemsA], [keyB, itemsB]) => itemsB - itemsA || keyA - keyB)
    .map(([key, count]) => ({
      options: [ids[Math.floor(key / ids.length)] ?? '', ids[key % ids.length] ?? ''],
      items: count,
    }));
}
