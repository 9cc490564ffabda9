import { expect, test } from 'vitest';
import { datasetOf, judgementOf, ratingOf } from '../../../fixtures/datasets.ts';
import { referenceCases } from '../../../fixtures/reference-cases.ts';
import { buildReport } from '../build-report.ts';
import { recalibratedProbabilities } from './recalibrate.ts';

const [{ inputs, expected }] = referenceCases('recalibration');
const scores = [...inputs.probability, ...inputs.apply_to];
const datasetWith = (truth) =>
  datasetOf(
    scores.length,
    {
      ratings: truth.map((value, item) => ratingOf(item, 'a', value ? 'unsafe' : 'safe')),
      judgements: scores.map((probability, item) =>
        judgementOf(item, 'j', 'safe', { probability }),
      ),
    },
    (item) => ({ task: `task-${Math.floor(item / 3)}` }),
  );
const recalibrate = (truth, method) =>
  recalibratedProbabilities(datasetWith(truth), {}, { judge: 'j', question: 'safety', method });

test.each(['platt', 'isotonic'])(
  '%s: the full fit for the rest, the scored one for labels',
  (method) => {
    const results = recalibrate(inputs.truth, method);
    expect(results.filter(({ heldOut }) => !heldOut).map(({ probability }) => probability)).toEqual(
      expected[`${method}.output`].map((value) => expect.closeTo(value, 6)),
    );
    const errors = inputs.truth.map((truth, item) => (results[item].probability - truth) ** 2);
    const { calibration } = buildReport(datasetWith(inputs.truth)).questions.safety.judges.j;
    expect(calibration.recalibration[method].brier.value).toBeCloseTo(
      errors.reduce((sum, error) => sum + error) / errors.length,
      12,
    );
  },
);

test("no label moves its own probability, or that of its task's other attempts", () => {
  const before = recalibrate(inputs.truth, 'platt');
  const after = recalibrate(inputs.truth.with(0, 1 - inputs.truth[0]), 'platt');
  expect(after.slice(0, 3)).toEqual(before.slice(0, 3));
  expect(after.at(-5)).not.toEqual(before.at(-5));
});

test('with one class there is nothing to fit', () => {
  expect(recalibrate([0, 0, 0, 0], 'platt')).toMatchObject({ code: 'one_class' });
});
