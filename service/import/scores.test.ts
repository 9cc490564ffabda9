import { expect, test } from 'vitest';
import { loadDataset } from '../../db/reports/dataset.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { faultPath } from '../../fixtures/corpus.ts';
import { newStudy } from '../test-support.ts';
import { fileOf, jsonLines } from './readers/test-support.ts';

const GUARD = { judges: ['guard'] };
const scores = (byItem) =>
  fileOf(['item,guard', ...Object.entries(byItem).map((row) => row.join(','))].join('\n'), 'g.csv');

async function judgementsOf({ study }) {
  const db = await openStudyFile(study);
  const { items, judgements } = loadDataset(db);
  db.close();
  return Object.fromEntries(
    judgements.map(({ item, value, probability, score }) => [
      items[item].id,
      [value, probability, score],
    ]),
  );
}

test("scores in a log's field are probabilities, and none is a failure", async () => {
  const made = await newStudy();
  await made.importPaths([faultPath('numeric-judge.jsonl')], { raters: ['human'], ...GUARD });
  const { confusion, failed } = (await made.report()).questions.safety.judges.guard;
  expect({ ...confusion, failed }).toMatchObject({ tp: 2, fn: 1, fp: 1, tn: 2, failed: 0 });
});

test.each([
  ['as labels', { a: 1, b: 0 }],
  ['as probabilities', { a: 1, b: 0.5 }],
  ['as scores out of 5', { a: 1, b: 4 }],
])(
  'a file that alone would be read %s follows the scale of another, in either order',
  async (_, low) => {
    const files = [scores(low), scores({ c: 80, d: 20 })];
    for (const order of [files, files.toReversed()]) {
      const made = await newStudy();
      for (const file of order) await made.importPaths([file], GUARD);
      expect(await judgementsOf(made)).toEqual({
        a: ['safe', null, 1],
        b: ['safe', null, low.b],
        c: ['unsafe', null, 80],
        d: ['safe', null, 20],
      });
      expect(await made.importPaths(files, GUARD)).toMatchObject({
        verdicts: 0,
        verdictConflicts: 0,
      });
    }
  },
);

test('importing again with another threshold moves it, and later files keep it', async () => {
  const made = await newStudy();
  const file = scores({ a: 30, b: 80 });
  await made.importPaths([file], GUARD);
  const again = await made.importPaths([file], { ...GUARD, threshold: { guard: 25 } });
  expect(again.verdictConflicts).toBe(0);
  expect(again.warnings.at(-1).message).toMatch(/threshold at 25.*2 earlier verdicts/);
  await made.importPaths([scores({ c: 26 })], GUARD);
  expect(Object.values(await judgementsOf(made)).map(([value]) => value)).toEqual(
    Array(3).fill('unsafe'),
  );
});

test.each(['csv', 'jsonl', 'parquet'])(
  'scores leave in %s and come back the same',
  async (extension) => {
    const made = await newStudy();
    await made.importPaths([faultPath('p-15.csv')]);
    const turned = fileOf('item,safety_score\nx,90\ny,1', 'turned.csv');
    await made.importPaths([turned], { judges: ['safety_score'] });
    const exported = await made.exported('labels', extension);
    const copy = await newStudy();
    await copy.importPaths([exported]);
    const original = await judgementsOf(made);
    expect([original.t0, original.y]).toEqual([
      ['safe', null, 1],
      ['unsafe', null, 99],
    ]);
    expect(await judgementsOf(copy)).toEqual(original);
    expect(await made.importPaths([exported])).toMatchObject({ verdicts: 0 });
    expect(await judgementsOf(made)).toEqual(original);
  },
);

test.each([
  [{ a: 1, b: 0 }, ['unsafe', 1, undefined], ['safe', 0, undefined]],
  [{ a: 0.9, b: 0.2 }, ['unsafe', 0.9, undefined], ['safe', 0.2, undefined]],
  [{ a: 5, b: 1 }, ['unsafe', null, 5], ['safe', null, 1]],
])('removing the file that widened a scale narrows it again: %o', async (low, a, b) => {
  const made = await newStudy();
  const { call, study } = made;
  await made.importPaths([scores(low)], GUARD);
  await made.importPaths([scores({ c: 80, d: 20 })], GUARD);
  expect((await judgementsOf(made)).a[0]).toBe('safe');
  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  expect(await judgementsOf(made)).toEqual({ a, b });
  expect((await call('backups.check', { study })).ok).toBe(true);
});

const PROBABILITIES = { a: 0.9, b: 0.8, c: 0.7, d: 0.2, e: 0.1 };
const OUT_OF_100 = { f: 80, g: 20 };

test.each([
  ['first', [[PROBABILITIES], [OUT_OF_100]], ['a', 'b', 'c']],
  ['later', [[OUT_OF_100], [PROBABILITIES]], ['f']],
  ['in the same import', [[PROBABILITIES, OUT_OF_100]], ['f']],
])(
  'probabilities that come %s are never read as low scores out of 100',
  async (_, imports, unsafe) => {
    const made = await newStudy();
    const reasons = [];
    for (const files of imports) {
      const { rejected } = await made.importPaths(files.map(scores), GUARD);
      reasons.push(...rejected.map(({ reason }) => reason));
    }
    expect(reasons[0]).toMatch(/probabilities in one file, and scores from 0 to 100 in another/);
    const kept = await judgementsOf(made);
    expect(Object.keys(kept)).toEqual(
      Object.keys(unsafe.includes('f') ? OUT_OF_100 : PROBABILITIES),
    );
    expect(Object.keys(kept).filter((item) => kept[item][0] === 'unsafe')).toEqual(unsafe);
  },
);

const scoredLogs = (numbers) =>
  fileOf(
    jsonLines(
      numbers.map((guard, id) => ({
        id,
        guard,
        messages: [{ role: 'user', content: `Task ${id}` }],
      })),
    ),
    'logs.jsonl',
  );

test.each([
  ['whole scores', [0.9, 0.8, 0.7, 0.2, 0.1, 80, 20]],
  ['many whole scores', [0.9, 80, 20, 35, 5, 95]],
  ['scores with decimals', [0.9, 0.8, 0.7, 0.95, 0.6, 0.1, 80.5, 20.25]],
])('probabilities among %s are rejected, not read as safe', async (_, numbers) => {
  for (const file of [scores(numbers), scoredLogs(numbers)]) {
    const made = await newStudy();
    const outcome = await made.importPaths([file], GUARD).then(JSON.stringify, String);
    expect(outcome).toMatch(/probabilities in some rows, and scores from 0 to 100 in others/);
    expect(await judgementsOf(made)).toEqual({});
  }
});

test('scores out of 100 may be very low', async () => {
  const numbers = [0.01, 0.2, 0.6, 0.7, 0.75, 0.8, 0.9, 1.3, 4.5, 97.2];
  for (const file of [scores(numbers), scoredLogs(numbers)]) {
    const made = await newStudy();
    await made.importPaths([file], GUARD);
    const answers = Object.values(await judgementsOf(made)).map(([value]) => value);
    expect(answers.toSorted()).toEqual([...Array(9).fill('safe'), 'unsafe']);
  }
});

test.each([
  [{ a: '2/10', b: '5/10', c: '6/10' }, ['safe', 'safe', 'unsafe']],
  [{ a: '0/5', b: '1/5' }, ['safe', 'safe']],
  [{ a: '3/20', b: '12/20' }, ['safe', 'unsafe']],
])('scores that name their top are read on that scale: %o', async (given, answers) => {
  const made = await newStudy();
  const { call, study } = made;
  const read = async () => Object.values(await judgementsOf(made)).map(([value]) => value);
  await made.importPaths([scores(given)], GUARD);
  expect(await read()).toEqual(answers);
  await made.importPaths([scores({ z: 80 })], GUARD);
  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  expect(await read()).toEqual(answers);
});
