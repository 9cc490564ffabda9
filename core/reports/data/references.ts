import type { Answer } from '../../model/label.ts';
import { EVERY_LABEL } from '../../model/reference.ts';
import type { Dataset } from '../dataset.ts';
import { populationOf } from './population.ts';
import { readQuestion } from './question-data.ts';

/** Each item's reference answers from every label, by the item's id. */
export function referenceAnswers(dataset: Dataset): Map<string, Answer[]> {
  const population = populationOf(dataset, EVERY_LABEL);
  const byItem = new Map<string, Answer[]>();
  for (const question of dataset.questions) {
    const { units, codebook } = readQuestion(population, question);
    for (const { entry, step, reference } of units) {
      if (reference === null) continue;
      const value = codebook.decode(reference);
      const answer = { question: question.id, step: step ?? undefined, value };
      byItem.set(entry.item.id, [...(byItem.get(entry.item.id) ?? []), answer]);
    }
  }
  return byItem;
}
