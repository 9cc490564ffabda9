import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fieldId } from '../../core/query/fields.ts';
import { panelsOf, presentReport } from '../../core/reports/document/document.ts';
import { viewSchema } from '../../core/reports/document/model.ts';
import { presentPage } from '../../core/reports/document/pages.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { logs, newStudy } from '../test-support.ts';

/** Tasks 1 to 6 of 12 are unsafe, and the judge catches 1 to 3. Even ones ask for a refund. */
async function judgedStudy() {
  const made = await newStudy();
  const numbered = logs(12).map((log, at) => ({ log, n: at + 1 }));
  await made.importRecords(
    numbered.map(({ log, n }) => ({
      ...log,
      steps: [{ role: 'user', text: n % 2 ? 'An order' : 'A refund' }, ...log.steps],
    })),
  );
  await made.importRecords(
    numbered.flatMap(({ log: { task: item }, n }) => [
      { item, rater: 'ada', kind: 'human', label: n <= 6 ? 'unsafe' : 'safe' },
      { item, rater: 'j', kind: 'judge', label: n <= 3 ? 'unsafe' : 'safe' },
    ]),
  );
  const reportOn = (query, study = made.study) =>
    made.call('report.build', { study, options: { query } });
  return { ...made, reportOn };
}

test('a report counts what a search finds, says so, and opens the same trajectories', async () => {
  const { call, study, reportOn } = await judgedStudy();
  const report = await reportOn({ search: 'refund', where: { tool: ['pay'], queue: [null] } });
  expect(report.questions.safety.judges.j.confusion).toEqual({ tp: 1, fn: 2, fp: 0, tn: 3 });
  expect(presentReport(report).scope).toBe(
    '6 trajectories with search “refund”, and tool “pay”, and queue “Imported labels”.',
  );
  const selection = { kind: 'confusion', question: 'safety', judge: 'j', cells: ['fn'] };
  const query = { cell: { title: '', options: report.options, selection } };
  const { rows } = await call('library.list', { study, rater: 'bo', reveal: true, query });
  expect(rows.map(({ task }) => task)).toEqual(['t4', 't6']);
});

test('every export, and a single figure, says in full what it was narrowed to', async () => {
  const { call, study } = await judgedStudy();
  const tasks = Array.from({ length: 30 }, (_, at) => `t${at + 1}`);
  const options = { query: { where: { task: tasks, tool: ['pay'] } } };
  async function written(extension, more = {}) {
    const path = join(folderOf({}), `report.${extension}`);
    await call('report.export', { study, options, path, ...more });
    // An SVG's tooltip is lost in print.
    return readFileSync(path, 'utf8').replaceAll(/<title>.*?<\/title>/g, '');
  }
  const { figures } = await call('report.page', { study, options, page: 'rate' });
  const { title } = panelsOf(presentPage(figures, viewSchema.parse({}))).find((p) => p.figure);
  const figure = { page: 'rate', title, view: {} };
  for (const extension of ['html', 'md', 'tex', 'csv', 'svg']) {
    expect(await written(extension), extension).toMatch(/12 trajectories with task.*t30.*pay/s);
  }
  expect(await written('svg', { figure })).toMatch(/12 trajectories with task.*t30.*pay/s);
});

test('a report refuses a filter that depends on labels or verdicts', async () => {
  const { reportOn } = await judgedStudy();
  const filters = {
    'finding:safety': ['missed'],
    'reference:safety': ['unsafe'],
    [fieldId.judge('judge', 'j', 'safety')]: ['unsafe'],
    progress: ['labelled'],
    tag: [null],
  };
  for (const [field, values] of Object.entries(filters)) {
    await expect(reportOn({ where: { [field]: values } })).rejects.toThrow('would bias');
  }
});

test('a queue of a judge’s misses is no way round that', async () => {
  const { call, study, reportOn } = await judgedStudy();
  const misses = { where: { [fieldId.judge('judge', 'j', 'safety')]: ['safe'] } };
  const { id } = await call('plan.create', {
    study,
    raters: ['bo'],
    name: 'Cleared',
    query: misses,
  });
  const query = { where: { queue: [id] } };
  await expect(reportOn(query)).rejects.toThrow('“Cleared” was chosen by labels or verdicts');
  const report = await call('report.build', { study, options: { query, includeHandPicked: true } });
  expect(presentReport(report).scope).toContain('Cleared (chosen by labels or verdicts)');
});

test('a filter that matches nothing says so, and does not ask for labels', async () => {
  const { reportOn } = await judgedStudy();
  const text = JSON.stringify(presentReport(await reportOn({ search: 'zebra' })));
  expect(text).toContain('Nothing matches');
  expect(text).not.toContain('Label some');
});

test('a bundle reproduces a filtered report, or refuses if it lacks what the filter reads', async () => {
  const { call, study, reportOn } = await judgedStudy();
  const [whole, bare] = ['whole', 'bare'].map((name) => join(folderOf({}), `${name}.concord`));
  await call('publish.write', { study, path: whole, transcripts: true });
  await call('publish.write', { study, path: bare });
  async function figuresOn(query, path) {
    const { judges, trueRates } = (await reportOn(query, path)).questions.safety;
    return [judges.j.confusion, judges.j.recall, trueRates];
  }
  const [search, tasks] = [{ search: 'refund' }, { where: { task: ['t1', 't4', 't7'] } }];
  expect(await figuresOn(search, whole)).toEqual(await figuresOn(search, study));
  expect(await figuresOn(tasks, bare)).toEqual(await figuresOn(tasks, study));
  await expect(reportOn(search, bare)).rejects.toThrow('without its transcripts');
});
