import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { messyDataset } from '../../fixtures/datasets.ts';
import { buildReport } from './build-report.ts';

const SIZE = 40;
const RUNS = { seed: 1, numRuns: 2 };
const shuffled = (list) => fc.shuffledSubarray(list, { minLength: list.length });

/** Every number in a report, sorted, since new names put raters and options in a new order. */
function expectSameNumbers(first, second) {
  const [a, b] = [first, second].map((report) => {
    const numbers = [];
    JSON.stringify(report, (_, value) => {
      if (typeof value === 'number') numbers.push(value);
      return value;
    });
    return numbers.sort((x, y) => x - y);
  });
  expect(b).toHaveLength(a.length);
  expect(a.filter((value, index) => Math.abs(value - b[index]) > 1e-9)).toEqual([]);
}

test('the order of items, labels and verdicts changes no figure or interval', async () => {
  const order = shuffled([...Array(SIZE).keys()]);
  const property = fc.property(fc.nat(), order, (seed, positions) => {
    const dataset = messyDataset(seed, SIZE);
    const move = (rows) =>
      rows.map((row) => ({ ...row, item: positions.indexOf(row.item) })).reverse();
    const moved = {
      ...dataset,
      items: positions.map((position) => dataset.items[position]),
      ratings: move(dataset.ratings),
      judgements: move(dataset.judgements),
      skips: move(dataset.skips),
    };
    expectSameNumbers(buildReport(dataset), buildReport(moved));
  });
  await fc.assert(property, RUNS);
});

test('the names of raters and categories change no figure or interval', async () => {
  const names = fc.uniqueArray(fc.string({ minLength: 1 }), { minLength: 4, maxLength: 4 });
  const property = fc.property(fc.nat(), names, (seed, raters) => {
    const dataset = messyDataset(seed, SIZE);
    const option = (id) => `#${[...id].reverse().join('')}`;
    const rename = (value) => {
      if (Array.isArray(value)) return value.map(option);
      return typeof value === 'string' ? option(value) : value;
    };
    const renamed = {
      ...dataset,
      questions: dataset.questions.map((question) => {
        const options = question.options.map(({ id }) => ({ id: option(id), name: id }));
        // Only a scale's order has a meaning.
        if (question.type !== 'ordinal') options.reverse();
        return { ...question, options, positive: rename(question.positive) };
      }),
      ratings: dataset.ratings.map((rating) => ({
        ...rating,
        rater: raters['abcd'.indexOf(rating.rater)],
        value: rename(rating.value),
        revised: rename(rating.revised),
      })),
      skips: dataset.skips.map((skip) => ({ ...skip, rater: raters['abcd'.indexOf(skip.rater)] })),
      judgements: dataset.judgements.map((each) => ({ ...each, value: rename(each.value) })),
    };
    expectSameNumbers(buildReport(dataset), buildReport(renamed));
  });
  await fc.assert(property, RUNS);
});
