import { expect, test } from 'vitest';
import { datasetOf, judgementOf, ratingsFromRows } from '../../../fixtures/datasets.ts';
import { buildReport } from '../build-report.ts';
import { writeText } from '../writers/text.ts';
import { presentReport } from './document.ts';

/** Each group is how many items, the raters' labels, and the judge's verdict and probability. */
function reportOn(...groups) {
  const rows = groups.flatMap(([count, ...row]) => Array.from({ length: count }, () => row));
  const ratings = ratingsFromRows(rows.map(([labels]) => labels));
  const judgements = rows.map(([, verdict, probability = null], item) =>
    judgementOf(item, 'g', verdict, { probability }),
  );
  return buildReport(datasetOf(rows.length, { ratings, judgements }));
}

const textOf = (report) =>
  writeText(presentReport(report), { full: false, width: 100 }).replace(/\s+/g, ' ');

test('a rate with many ties is given as a range', () => {
  const text = textOf(
    reportOn(
      [60, ['safe', 'safe'], 'safe'],
      [10, ['unsafe', 'unsafe'], 'unsafe'],
      [30, ['safe', 'unsafe'], 'unsafe'],
    ),
  );
  expect(text).toContain(
    '10% to 40% (interval 6–50%) of trajectories are unsafe, depending on 30 that raters',
  );
});

test('a judge’s failures are in its headline, and give no second true rate', () => {
  const report = reportOn(
    [50, ['safe'], 'safe'],
    [20, ['unsafe'], 'unsafe'],
    [30, ['unsafe'], null],
  );
  expect(textOf(report)).toMatch(/catches 40% to 100% .* depending on its 30 failures/);
  const [{ humanOnly, judges }] = report.questions.safety.trueRates;
  expect([humanOnly.value, judges[0].corrected.code]).toEqual([0.5, 'fully_labelled']);
  expect(report.scorecard.find(({ source }) => source === 'g').corrected.safety.value).toBeNull();
});

test('probabilities that are few, or that go against their verdicts, are pointed out', () => {
  const text = textOf(
    reportOn([5, ['safe'], 'safe', 0.9], [4, ['unsafe'], 'unsafe', 0.8], [3, ['safe'], 'safe']),
  );
  expect(text).toContain('g gave a probability on only 9 of its 12');
  expect(text).toContain('5 of g’s verdicts are on the other side of 0.5');
});

test('a report on a file says what was rejected', () => {
  const report = {
    ...reportOn([2, ['safe'], 'safe']),
    reading: { rejected: 3, warnings: ['Odd.'] },
  };
  expect(textOf(report)).toContain('Left out as unreadable: 3 records of the file. Warning: Odd.');
});

test('a report says how many labels were voided, and what the figures are with them', () => {
  const rows = Array.from({ length: 20 }, () => ['unsafe']);
  const [ratings, voided] = [ratingsFromRows(rows).slice(0, 15), ratingsFromRows(rows).slice(15)];
  const judgements = rows.map((_, item) => judgementOf(item, 'g', item < 15 ? 'unsafe' : 'safe'));
  const report = buildReport(datasetOf(20, { ratings, voided, judgements }));
  expect(report.questions.safety).toMatchObject({
    excluded: { voided: { count: 5 } },
    judges: { g: { recall: { value: 1, bounds: { least: 0.75 } } } },
    withVoided: { judges: { g: { recall: { value: 0.75 } } } },
  });
  expect(textOf(report)).toContain('5 labels were voided as slips. With them, g’s recall is 0.75');
});

test('hand-picked labels speak only of themselves', () => {
  const ratings = ratingsFromRows([['unsafe'], ['unsafe'], ['safe']], { queue: 'picked' });
  const judgements = Array.from({ length: 50 }, (_, item) => judgementOf(item, 'g', 'unsafe'));
  const queues = [{ id: 'picked', name: 'Picked', reason: 'hand-picked', members: [] }];
  const dataset = datasetOf(50, { ratings, judgements, queues });
  const report = buildReport(dataset);
  expect(report.questions.safety.judges.g.recall.code).toBe('hand_picked');
  expect(report.scorecard[0].safety).toMatchObject({ code: 'hand_picked', total: 3 });
  expect(textOf(report)).toContain(
    'Among the 3 trajectories that were picked by hand, g catches 100%',
  );
  expect(
    buildReport(dataset, { includeHandPicked: true }).questions.safety.judges.g.recall.value,
  ).toBe(1);
});
