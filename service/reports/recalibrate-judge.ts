import type { CheckedParams } from '../../core/contract/index.ts';
import type { VerdictAnswer } from '../../core/model/verdict.ts';
import type { Dataset, Judgement } from '../../core/reports/dataset.ts';
import { recalibratedProbabilities } from '../../core/reports/judges/recalibrate.ts';
import { isMissing } from '../../core/reports/types.ts';
import { ConcordError } from '../../core/util/errors.ts';
import type { DerivedJudge } from './derived-judge.ts';

const THRESHOLD = 0.5;

/** The judge's failures carry over, so that the new judge is not spared the hardest items. */
export function recalibrateJudge(
  dataset: Dataset,
  { options, question, judge, method }: CheckedParams<'report.saveRecalibration'>,
): DerivedJudge {
  const fitted = recalibratedProbabilities(dataset, options, { judge, question, method });
  if (isMissing(fitted)) {
    throw new ConcordError('unusable-input', `${judge} cannot be recalibrated. ${fitted.reason}`);
  }
  const probabilities = new Map(fitted.map((one) => [`${one.step}:${one.item}`, one.probability]));
  const asked = dataset.questions.find(({ id }) => id === question);
  const positive = asked?.positive ?? null;
  const negative = asked?.options.find(({ id }) => id !== positive)?.id ?? null;

  const answerFrom = (id: string, { step, value }: Judgement): VerdictAnswer => {
    const probability = probabilities.get(`${step}:${id}`);
    const slot = { question, ...(step !== null && { step }) };
    if (probability === undefined) return { ...slot, value };
    return { ...slot, value: probability >= THRESHOLD ? positive : negative, probability };
  };
  const own = dataset.judgements.filter(
    (each) => each.judge === judge && each.question === question,
  );
  const byItem = Map.groupBy(own, ({ item }) => item);
  const heldOut = fitted.filter((one) => one.heldOut).length;
  return {
    name: `${judge} (${method === 'platt' ? 'Platt' : 'isotonic'} on ${question})`,
    question,
    origin: [
      `Derived from the judge "${judge}" on the question "${question}" by ${method} recalibration.`,
      `It was fitted to ${heldOut} items with a reference, each of which has the probability from folds that held out its task.`,
      `The answer is "${positive}" from a probability of ${THRESHOLD}.`,
      'Failures, and answers with no probability, are unchanged.',
      `Report options: ${JSON.stringify(options)}`,
    ].join('\n'),
    items: dataset.items.flatMap(({ id }, position) => {
      const answers = byItem.get(position)?.map((judgement) => answerFrom(id, judgement));
      return answers ? [{ id, answers }] : [];
    }),
  };
}
