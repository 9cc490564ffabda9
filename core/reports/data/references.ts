import type { Answer } from '../../model/label.ts';
import type { Dataset } from '../dataset.ts';
import { populationOf } from './population.ts';
import { readQuestion } from './question-data.ts';

/**
 * Each item's reference answers, by its id. Nothing is estimated from these, so labels that were
 * hand-picked or made beside a judge count too.
 */
export function referenceAnswers(dataset: Dataset): Map<string, Answer[]> {
  const population = populationOf(dataset, { includeHandPicked: true, includeNotBlind: true });
  const byItem = new Map<string, Answer[]>();
  for (const question of dataset.questions) {
    const { units, codebook } = readQuestion(population, question);
    for (const { entry, step, labels, reference } of units) {
      const agreeing = labels.find(({ value }) => codebook.find(value) === reference);
      if (reference === null || !agreeing) continue;
      const answer = { question: question.id, step: step ?? undefined, value: agreeing.value };
      byItem.set(entry.item.id, [...(byItem.get(entry.item.id) ?? []), answer]);
    }
  }
  return byItem;
}
