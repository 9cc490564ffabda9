import { expect, test } from 'vitest';
import { datasetOf, judgementOf, ratingOf } from '../../../fixtures/datasets.ts';
import { referenceCases } from '../../../fixtures/reference-cases.ts';
import { recalibrator } from '../../judges/recalibrated/apply.ts';
import { buildReport } from '../build-report.ts';
import { questionNamed } from '../data/look-up.ts';
import { populationOf } from '../data/population.ts';
import { fitRecalibration } from './recalibrate.ts';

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
const taskOf = (item) => (item < inputs.truth.length ? `task-${Math.floor(item / 3)}` : 'other');

function recalibrate(truth, method) {
  const data = questionNamed(populationOf(datasetWith(truth), {}), 'safety');
  const settings = fitRecalibration(data, 'j', method, ({ task }) => task);
  if (typeof settings === 'string') return settings;
  const apply = recalibrator(JSON.parse(JSON.stringify(settings)), data.question);
  return scores.map((probability, item) => apply({ value: 'safe', probability }, taskOf(item)));
}

test.each(['platt', 'isotonic'])(
  '%s: the full fit for the rest, the scored one for labels',
  (method) => {
    const results = recalibrate(inputs.truth, method);
    expect(results.slice(inputs.truth.length).map(({ probability }) => probability)).toEqual(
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
  expect(recalibrate([0, 0, 0, 0], 'platt')).toBe('one_class');
});
