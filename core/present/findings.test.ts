import { expect, test } from 'vitest';
import { datasetOf, judgementOf, ratingsOf } from '../../fixtures/datasets.ts';
import { buildReport } from '../report/build-report.ts';
import { presentReport } from './document.ts';
import { writeText } from './writers/text.ts';

/** Each group is how many items, the raters' labels, and the judge's verdict and probability. */
function reportOn(...groups) {
  const rows = groups.flatMap(([count, ...row]) => Array.from({ length: count }, () => row));
  const ratings = ratingsOf(rows.map(([labels]) => labels));
  const judgements = rows.map(([, verdict, probability = null], item) =>
    judgementOf(item, 'g', verdict, { probability }),
  );
  return buildReport(datasetOf(rows.length, { ratings, judgements }));
}

const textOf = (report) =>
  writeText(presentReport(report), { full: false, width: 100 }).replace(/\s+/g, ' ');

test('a rate that leaves out ties says so, with how far they could move it', () => {
  const text = textOf(
    reportOn(
      [60, ['safe', 'safe'], 'safe'],
      [10, ['unsafe', 'unsafe'], 'unsafe'],
      [30, ['safe', 'unsafe'], 'unsafe'],
    ),
  );
  expect(text).toMatch(/14% \(.*?\) of the 70 trajectories with a reference are unsafe/);
  expect(text).toContain('Counting none of them unsafe, then all, gives 10% to 40%.');
  expect(text).not.toContain('uncorrected, g says');
});

test('a judge’s failures are in its headline, and give no second true rate', () => {
  const report = reportOn(
    [50, ['safe'], 'safe'],
    [20, ['unsafe'], 'unsafe'],
    [30, ['unsafe'], null],
  );
  expect(textOf(report)).toContain('at a false alarm rate of 0%, leaving out 30 failures');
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
