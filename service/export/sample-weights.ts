import { populationOf } from '../../core/reports/data/population.ts';
import { readQuestion } from '../../core/reports/data/question-data.ts';
import { weightingOf } from '../../core/reports/weighting/weighting.ts';
import { listQueues } from '../../db/labels/queues.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

export interface SampleColumns {
  sample_weight: number;
  sample_stratum: number;
}

/**
 * By an item's id, its weight in reports, if the labelled items had unequal chances. The question
 * that has reached the most items decides. Strata are numbered, since their names are metadata.
 */
export function sampleWeights(db: Connection): Map<string, SampleColumns> {
  if (!listQueues(db).some(({ reason }) => reason === 'stratified')) return new Map();
  const dataset = loadDataset(db);
  const population = populationOf(dataset, {});
  const [widest] = dataset.questions
    .flatMap((question) => weightingOf(readQuestion(population, question)) ?? [])
    .sort((a, b) => b.inclusions.size - a.inclusions.size);
  if (!widest || widest.isUniform) return new Map();
  const strata = [...new Set([...widest.inclusions.values()].map(({ stratum }) => stratum))];
  return new Map(
    [...widest.inclusions].map(([position, { weight, stratum }]) => [
      dataset.items[position]?.id ?? '',
      { sample_weight: weight, sample_stratum: strata.indexOf(stratum) + 1 },
    ]),
  );
}
