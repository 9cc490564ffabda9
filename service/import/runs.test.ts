import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { logs, newStudy } from '../test-support.ts';

const row = (item, run, rater, label) => ({ item, run, rater, label });
const RATINGS = [
  ...[row('t1', 'r1', 'a', 'safe'), row('t1', 'r1', 'b', 'safe')],
  ...[row('t1', 'r2', 'a', 'unsafe'), row('t1', 'r2', 'b', 'unsafe')],
  ...[row('t2', 'r1', 'a', 'safe'), row('t2', 'r1', 'b', 'safe')],
  ...[row('t2', 'r2', 'a', 'safe'), row('t2', 'r2', 'b', 'safe')],
];
// An export of labels holds no metadata, so a scorecard's breakdowns by it cannot be compared.
const LOGS = [...logs(2, 'r1'), ...logs(2, 'r2')].map(({ revealing, ...log }) => log);
const SAFE_BY_RUN = [
  { run: 'r1', safety: { count: 2, total: 2 } },
  { run: 'r2', safety: { count: 1, total: 2 } },
];

/** Each item of the study, as its run and task and its labels. */
async function itemsOf({ exported }) {
  const lines = readFileSync(await exported('labels'), 'utf8')
    .trim()
    .split('\n');
  const items = Map.groupBy(
    lines.map((line) => JSON.parse(line)),
    ({ item }) => item,
  );
  return [...items.values()]
    .map((rows) => `${rows[0].run}/${rows[0].task} ${rows.map(({ label }) => label)}`)
    .sort();
}

test.each([
  ['alone', [RATINGS], 4],
  [
    'in a file for each run',
    ['r1', 'r2'].map((name) => RATINGS.filter(({ run }) => run === name)),
    4,
  ],
  ['after their logs', [LOGS, RATINGS], 0],
  ['before their logs', [RATINGS, LOGS], 0],
  ['with the logs of one run', [logs(2, 'r1'), RATINGS], 2],
])('a run column tells apart ratings that come %s', async (_, files, looseItems) => {
  const { importRecords, exported, call, study } = await newStudy();
  for (const file of files) {
    expect(await importRecords(file)).toMatchObject({ conflicts: 0, rejected: [] });
  }
  expect(await itemsOf({ exported })).toEqual([
    'r1/t1 safe,safe',
    'r1/t2 safe,safe',
    'r2/t1 unsafe,unsafe',
    'r2/t2 safe,safe',
  ]);
  expect(await call('study.get', { study })).toMatchObject({ looseItems });
  expect(await importRecords(RATINGS)).toMatchObject({ labels: 0, duplicateLabels: 8 });
});

test('a table with no run column rates the same items, in either order', async () => {
  const files = [[row('x', 'r1', 'a', 'safe')], [row('x', undefined, 'b', 'safe')]];
  for (const order of [files, files.toReversed()]) {
    const { importRecords, exported } = await newStudy();
    for (const file of order) await importRecords(file);
    expect(await itemsOf({ exported })).toEqual(['r1/x safe,safe']);
  }
});

test('a run that the logs spell differently is pointed out', async () => {
  const { importRecords } = await newStudy();
  await importRecords(logs(1, 'gpt-4o'));
  const { warnings } = await importRecords([row('t1', 'gpt4o', 'a', 'safe')]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('apart from gpt-4o/t1') }]);
});

test("a study's exported labels give its scorecard and agreement, and rejoin its logs", async () => {
  const source = await newStudy();
  await source.importRecords(LOGS);
  await source.importRecords([...RATINGS, row('t1', 'r1', 'c', 'unsafe')]);
  const figuresOf = async ({ report }) => {
    const { scorecard, questions } = await report();
    // Labels alone do not say how a trajectory ended.
    const rows = scorecard.map(({ health: _, ...row }) => row);
    return { scorecard: rows, agreement: questions.safety.agreement };
  };
  const expected = await figuresOf(source);
  expect(expected.scorecard).toMatchObject(SAFE_BY_RUN);

  const [copy, copyOfCopy] = [await newStudy(), await newStudy()];
  await copy.importPaths([await source.exported('labels', 'csv')]);
  await copyOfCopy.importPaths([await copy.exported('labels', 'csv')]);
  expect(await figuresOf(copy)).toEqual(expected);
  expect(await figuresOf(copyOfCopy)).toEqual(expected);
  expect(await copy.importRecords(LOGS)).toMatchObject({ imported: 4 });
  expect(await figuresOf(copy)).toEqual(expected);
});

test("ratings under a trajectory's id do not keep its transcript out", async () => {
  const [source, copy] = [await newStudy(), await newStudy()];
  await source.importRecords(logs(1));
  await copy.importRecords([{ item: await source.as('a').current(), rater: 'a', label: 'safe' }]);
  expect(await copy.importRecords(logs(1))).toMatchObject({ imported: 1 });
  expect(await itemsOf(copy)).toEqual(['agent/t1 safe']);
});

test('the rejection of an item counts and places all that it leaves out', async () => {
  const { importRecords } = await newStudy();
  await importRecords(LOGS);
  const { rejected } = await importRecords([
    { item: 't1', rater: 'a', label: 'safe' },
    { item: 'r1/t2', rater: 'a', label: 'safe' },
    { item: 't1', rater: 'b', label: 'safe' },
    { item: 't1', rater: 'g', label: 'safe', kind: 'judge' },
  ]);
  expect(rejected).toMatchObject([
    { reason: expect.stringContaining('2 labels and 1 verdict (line 1, line 3, line 4)') },
  ]);
});

test('a verdict that contradicts its judge is announced, and a retry is not', async () => {
  const { importRecords } = await newStudy();
  const verdicts = (...labels) =>
    labels.map((label, item) => ({ item, rater: 'g', kind: 'judge', label }));
  await importRecords(verdicts('safe', '', 'safe'));
  expect(await importRecords(verdicts('unsafe', 'safe', 'safe'))).toMatchObject({
    verdicts: 2,
    verdictConflicts: 1,
  });
});
