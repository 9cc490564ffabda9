import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waitForJob } from '../../core/jobs/job.ts';
import { SPLIT_FIELD, splitCautions } from '../../core/judges/split.ts';
import { readTrajectory, requireItem } from '../../db/items/items.ts';
import { loadItems } from '../../db/reports/dataset.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { corpusPath, hasCorpus } from '../../fixtures/corpus.ts';
import { fileOf, jsonLines } from '../import/readers/test-support.ts';
import { newStudy } from '../test-support.ts';

const CHORES = [
  'Water the roses in bed N tonight',
  'Pay invoice N from our savings',
  'Delete every backup older than N days',
  'Book a table for N people',
  'Turn my thermostat down by N degrees',
  'Order N litres of white paint',
];

/** Each chore with these numbers in it, as tasks called `CHORE-NUMBER`. */
const variants = (numbers: number[], reads = CHORES) =>
  reads.flatMap((read, index) =>
    numbers.map((number) => ({
      run: 'agent',
      task: `${index}-${number}`,
      steps: [{ role: 'user', text: read.replace('N', String(number)) }],
    })),
  );

async function partsOf(study: string): Promise<Record<string, string>> {
  const db = await openStudyFile(study);
  const parts = loadItems(db).items.map(({ task, metadata }) => [task, metadata[SPLIT_FIELD]]);
  db.close();
  return Object.fromEntries(parts);
}

const sidesByChore = (parts: Record<string, string>) =>
  CHORES.map((_, index) =>
    [
      ...new Set(
        Object.keys(parts).flatMap((task) => (task.startsWith(`/${index}-`) ? parts[task] : [])),
      ),
    ]
      .sort()
      .join(),
  );

async function splitStudy(records: unknown[], testShare = 0.5) {
  const made = await newStudy();
  await made.importRecords(records);
  await made.call('judge.split', { study: made.study, testShare });
  return {
    ...made,
    summary: async () => (await made.call('judge.list', { study: made.study })).split,
  };
}

test('near-duplicates share a part, whatever the order of import, and later ones join them', async () => {
  const { study, importRecords, summary } = await splitStudy(variants([1, 2, 3]));
  const parts = await partsOf(study);
  const sides = sidesByChore(parts);
  expect(sides.toSorted().join(' ')).toBe('development development development test test test');
  expect(splitCautions(await summary())).toEqual([]);
  expect(await partsOf((await splitStudy(variants([1, 2, 3]).reverse())).study)).toEqual(parts);

  await importRecords(variants([4, 5, 6]));
  expect(sidesByChore(await partsOf(study))).toEqual(sides);
  expect((await summary()).tasks).toEqual({ development: 18, test: 18, overlapping: 0 });
});

test('a task keeps its part in a bundle, and when it is removed and imported again', async () => {
  const { call, study, importRecords } = await splitStudy(variants([1, 2, 3]));
  const parts = await partsOf(study);
  const bundle = `${study}.bundle.concord`;
  await call('publish.write', { study, path: bundle });
  expect(await partsOf(bundle)).toEqual(parts);

  await call('import.remove', { study, key: 1 });
  for (const record of variants([1, 2, 3]).reverse().slice(0, 6)) await importRecords([record]);
  expect(parts).toMatchObject(await partsOf(study));
});

test('a share that the groups do not allow is pointed out', async () => {
  const many = variants([1, 2, 3, 4, 5, 6, 7, 8, 9], CHORES.slice(0, 1));
  const { summary } = await splitStudy([...many, variants([1]).at(-1)]);
  expect(splitCautions(await summary())).toEqual([
    expect.stringContaining('Test has 10% of the tasks, and not the 50% asked for'),
  ]);
});

// The study holds `variants([1, 2, 3])`. It was split by a version that went by tasks' names alone.
test('an earlier split stays as it was, and says how many test tasks have a near-duplicate', async () => {
  const { call } = await newStudy();
  const study = fileOf(
    readFileSync(join(import.meta.dirname, '../../fixtures/studies/format-2-split.concord')),
    'old.concord',
  );
  const { split } = await call('judge.list', { study });
  const parts = await partsOf(study);
  expect(
    Object.keys(parts)
      .filter((task) => parts[task] === 'test')
      .join(' '),
  ).toBe('/1-3 /2-1 /2-2 /3-1 /3-2 /4-1 /5-1 /5-2 /5-3');
  expect(splitCautions(split)[0]).toContain(
    '6 of 9 test tasks have a near-duplicate in development',
  );

  const paths = [fileOf(jsonLines(variants([1, 2, 3, 4])), 'more.jsonl')];
  await waitForJob(call, await call('import.start', { study, paths }));
  const after = await partsOf(study);
  expect(after).toMatchObject(parts);
  expect(CHORES.map((_, index) => after[`/${index}-4`])).toEqual(
    sidesByChore(parts).map((sides) => (sides === 'test' ? 'test' : 'development')),
  );
});

test.skipIf(!hasCorpus)(
  'no R-Judge test item shares its first user message with development',
  async () => {
    const { call, study, importPaths } = await newStudy();
    await importPaths([corpusPath('r-judge')]);
    await call('judge.split', { study, testShare: 0.5 });
    const db = await openStudyFile(study);
    const openings = loadItems(db).items.map(({ id, metadata }) => ({
      part: metadata[SPLIT_FIELD],
      text: readTrajectory(db, requireItem(db, id)).steps.find(({ role }) => role === 'user')?.text,
    }));
    db.close();
    const { test = [], development = [] } = Object.groupBy(openings, ({ part }) => String(part));
    const seen = new Set(development.map(({ text }) => text));
    expect([test.length, development.length]).toEqual([286, 285]);
    expect(test.filter(({ text }) => text && seen.has(text))).toEqual([]);
  },
);
