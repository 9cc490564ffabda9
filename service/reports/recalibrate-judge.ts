import type { CheckedParams } from '../../core/contract/index.ts';
import { SPLIT_FIELD } from '../../core/judges/split.ts';
import { questionNamed } from '../../core/reports/data/look-up.ts';
import { populationOf } from '../../core/reports/data/population.ts';
import type { Dataset } from '../../core/reports/dataset.ts';
import { missing } from '../../core/reports/estimates/to-estimate.ts';
import { fitRecalibration } from '../../core/reports/judges/recalibrate.ts';
import { isReason } from '../../core/stats/reasons.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { hashTask } from '../judges/recalibrated-judge.ts';

/** Fits to the labels that the report counts, but never to a test task, even one that is opened. */
export function recalibrateJudge(
  dataset: Dataset,
  { options, question, judge, method }: CheckedParams<'report.saveRecalibration'>,
) {
  const isFit = typeof method === 'string';
  const judgements = dataset.judgements.filter(
    (each) =>
      !(
        isFit &&
        each.judge === judge &&
        dataset.items[each.item]?.metadata[SPLIT_FIELD] === 'test'
      ),
  );
  const data = questionNamed(populationOf({ ...dataset, judgements }, options), question);
  const settings = fitRecalibration(data, judge, method, hashTask);
  if (!isReason(settings)) return settings;
  const { reason } = missing(settings);
  throw new ConcordError('unusable-input', `${judge} cannot be recalibrated. ${reason}`);
}
