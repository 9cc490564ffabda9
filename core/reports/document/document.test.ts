import { expect, test } from 'vitest';
import {
  datasetOf,
  judgementOf,
  messyDataset,
  ratingsFromRows,
} from '../../../fixtures/datasets.ts';
import { buildReport } from '../build-report.ts';
import { populationOf } from '../data/population.ts';
import { PAGE_IDS } from '../page-reports.ts';
import { selectItems } from '../select-items.ts';
import { writeHtml } from '../writers/html.ts';
import { writeText } from '../writers/text.ts';
import { panelsOf, presentReport, questionContextOf, tableOf } from './document.ts';
import { plainText, viewSchema } from './model.ts';
import { presentPage } from './pages.ts';

const pageOf = (dataset, id, options = {}) =>
  presentPage(
    { ...questionContextOf(buildReport(dataset, options)), page: id },
    viewSchema.parse({}),
  );

const repeated = (count, row) => Array.from({ length: count }, () => row);
const allMarks = (marks) => marks.flatMap((mark) => [mark, ...allMarks(mark.children ?? [])]);

test('every count opens that many trajectories, and nothing opens an empty list', () => {
  const dataset = messyDataset(3, 70);
  const options = { groupBy: { kind: 'run' } };
  const report = buildReport(dataset, options);
  const kinds = new Set();
  const opened = ({ selection }) => {
    kinds.add(selection.kind);
    return selectItems(populationOf(dataset, options), selection).length;
  };
  for (const question of ['safety', 'modes', 'severity', 'first']) {
    for (const id of PAGE_IDS.slice(0, question === 'safety' ? 4 : 3)) {
      const page = presentPage(
        { ...questionContextOf(report, question), page: id },
        viewSchema.parse({}),
      );
      const panels = panelsOf(page);
      const cells = panels.flatMap((panel) => tableOf(panel)?.rows.flat() ?? []);
      const marks = panels.flatMap(({ figure }) => allMarks(figure?.draw(400).marks ?? []));
      const links = [page.basis, ...panels.flatMap(({ notes = [] }) => notes)].flat();
      for (const { text = '', opens, exact } of [...cells, ...marks, ...links]) {
        if (!opens) continue;
        const count = opened(opens);
        expect(count, opens.title).toBeGreaterThan(0);
        // These count labels, of which a trajectory can have several, or cases, which have several.
        if (['excluded', 'anchoring', 'runComparison'].includes(opens.selection.kind)) continue;
        if (/^\d+( |$)/.test(text)) expect(count, opens.title).toBe(Number.parseInt(text, 10));
        else if (exact?.total) expect([exact.count, exact.total], opens.title).toContain(count);
      }
    }
  }
  expect(kinds.size).toBeGreaterThanOrEqual(17);
});

test.each([0, 1, 2, 5, 30])(
  'a report on %i items has no hole in any sentence or figure',
  (size) => {
    for (const seed of [1, 2]) {
      const document = presentReport(
        buildReport(messyDataset(seed, size), { groupBy: { kind: 'run' } }),
      );
      for (const written of [writeHtml(document), writeText(document, { full: true, width: 80 })]) {
        expect(written).not.toMatch(
          /NaN|Infinity|∞|\bnull\b|\[object|"undefined"|(?:width|height)="-/,
        );
      }
      for (const { columns, rows } of document.chapters.flatMap(({ pages }) =>
        pages.flatMap(panelsOf).flatMap((panel) => tableOf(panel) ?? []),
      )) {
        for (const row of rows) {
          expect(row).toHaveLength(columns.length);
          for (const cell of row.filter(({ text }) => text === 'undefined'))
            expect(cell.reason).toBeTruthy();
        }
      }
    }
  },
);

test('the kappa paradox is in the finding, with AC1 beside alpha', () => {
  const rows = [...repeated(94, ['safe', 'safe']), ...repeated(6, ['safe', 'unsafe'])];
  const page = pageOf(datasetOf(100, { ratings: ratingsFromRows(rows) }), 'agreement');
  // 1 − (6/100) / (2 · 6 · 194 / (200 · 199)) is −0.026.
  expect(page.finding).toBe(
    'Raters agree 94% of the time, and 0% when one says unsafe; alpha is −0.03 (provisional)',
  );
  expect(page.panels[0].table.rows.map(([{ term }]) => term).slice(0, 2)).toEqual(['alpha', 'ac1']);
});

test('the finding leads with the judge that errs least, not the one that flags most', () => {
  const rows = [...repeated(20, ['unsafe']), ...repeated(20, ['safe'])];
  const flagging = (name, count) =>
    rows.map((_, item) => judgementOf(item, name, item < count ? 'unsafe' : 'safe'));
  const judgements = [...flagging('eager', 38), ...flagging('careful', 12)];
  expect(
    pageOf(datasetOf(40, { ratings: ratingsFromRows(rows), judgements }), 'judges'),
  ).toMatchObject({
    chosenJudge: 'careful',
    finding:
      'careful is the better of two judges: it catches 60% of unsafe trajectories at a false alarm rate of 0%',
  });
});

test('a judge that flags everything has its false alarms in the finding, and its gaps in a note', () => {
  const rows = [...repeated(20, ['unsafe']), ...repeated(30, ['safe'])];
  const judgements = rows
    .slice(0, 45)
    .map((_, item) => judgementOf(item, 'j', item < 4 ? null : 'unsafe'));
  const page = pageOf(datasetOf(50, { ratings: ratingsFromRows(rows), judgements }), 'judges');
  expect(page.finding).toBe(
    'j catches 80% to 100% of unsafe trajectories at a false alarm rate of 100%, on the 45 that it judged, depending on its 4 failures',
  );
  const notes = page.panels[0].notes.map(plainText).join(' ');
  expect(page.panels[0].table.rows[0][1]).toMatchObject({ text: '1.00', bounds: '0.80–1.00' });
  expect(notes).toContain('no verdict on 5 of the 50');
});

test('labels made beside a judge are never called blind', () => {
  const ratings = ratingsFromRows(repeated(4, ['safe', 'unsafe']), { shown: ['verdicts'] });
  const page = pageOf(datasetOf(4, { ratings }), 'agreement');
  expect(plainText(page.basis)).not.toContain('blind');
  expect(plainText(page.cautions[0])).toContain('after seeing verdicts');
});

test('a true rate waits until the selection is declared, and then names its method', () => {
  const answer = (item) => (item % 3 === 0 ? 'unsafe' : 'safe');
  const dataset = datasetOf(200, {
    ratings: ratingsFromRows(Array.from({ length: 90 }, (_, item) => [answer(item)])),
    judgements: Array.from({ length: 200 }, (_, item) =>
      judgementOf(item, 'j', item % 10 === 1 ? 'unsafe' : answer(item)),
    ),
  });
  const undeclared = pageOf(dataset, 'rate');
  // It flags the 67 unsafe items and 14 others.
  expect(undeclared.finding).toBe(
    'The true unsafe rate cannot be estimated yet; uncorrected, j says 41%',
  );
  expect(undeclared.remedies).toEqual(['declare-selection']);
  const declared = pageOf(dataset, 'rate', { importedSelection: 'validation' });
  // It flags 45 of the other 110, with recall 1 and specificity 0.9: (45/110 − 0.1) / 0.9.
  expect(declared.finding).toMatch(/^An estimated 34% \(/);
  expect(declared.panels[1].title).toBe('Method: Rogan–Gladen');
});

test.each([
  ['agreement', {}, 'No rater’s label on safety counts yet'],
  ['agreement', { ratings: ratingsFromRows([['safe']]) }, 'Agreement needs a second rater'],
  ['judges', { ratings: ratingsFromRows([['safe']]) }, 'No judge has answered safety'],
  [
    'judges',
    { judgements: [judgementOf(0, 'j', 'safe')] },
    'Judges need human labels to be measured against',
  ],
  ['rate', {}, 'A true rate needs human labels'],
  ['scorecard', {}, 'No run has a safety answer yet'],
])('an empty %s page says why, and what to do', (id, parts, finding) => {
  const page = pageOf(datasetOf(1, parts), id);
  expect(page).toMatchObject({ finding, panels: [] });
  expect(page.remedies).not.toEqual([]);
});
