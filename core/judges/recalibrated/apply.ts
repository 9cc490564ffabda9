import type { Question } from '../../model/rubric.ts';
import type { VerdictAnswer } from '../../model/verdict.ts';
import { interpolate } from '../../stats/isotonic.ts';
import { logit, sigmoid } from '../../stats/scores.ts';
import type { RecalibratedJudge, RecalibrationCurve } from './definition.ts';

function asFunction(curve: RecalibrationCurve, reads: RecalibratedJudge['reads']) {
  if ('knots' in curve) return interpolate(curve);
  return (given: number) =>
    sigmoid(curve.intercept + curve.slope * (reads === 'score' ? given : logit(given)));
}

/** Makes a function from the source judge's answer, and its task's hash, to the new answer. */
export function recalibrator(
  { reads, fit, threshold }: Pick<RecalibratedJudge, 'reads' | 'fit' | 'threshold'>,
  { positive, options }: Question,
): (answer: VerdictAnswer, task: string) => VerdictAnswer {
  const negative = options.find(({ id }) => id !== positive)?.id;
  const valueAt = (number: number) => (number >= threshold ? positive : negative) ?? null;
  const fitToAll = fit && asFunction(fit.curve, reads);
  const heldOut = new Map(
    fit?.folds.flatMap(({ tasks, curve }) => {
      const fitToOthers = asFunction(curve, reads);
      return tasks.map((task) => [task, fitToOthers] as const);
    }),
  );

  return (answer, task) => {
    const { question, step, value, [reads]: given } = answer;
    if (value === null || given === undefined) return { question, step, value };
    if (!fitToAll) return { ...answer, value: valueAt(given) };
    const probability = (heldOut.get(task) ?? fitToAll)(given);
    return { question, step, value: valueAt(probability), probability };
  };
}
