import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { studyOf } from '../sampling/test-support.ts';
import { logs, newStudy } from '../test-support.ts';

/** A tenth are in the hot area, and only those are unsafe. */
const LOGS = logs(100, 'run').map((log, index) => ({
  ...log,
  metadata: { area: index < 10 ? 'hot' : 'cold' },
}));

async function oversampled() {
  const made = await studyOf(LOGS);
  const sizes = [{ stratum: 'hot', size: 5 }];
  await made.plan({ raters: ['a'], sample: 10, strata: ['area'], sizes });
  await made.work('a', (task) => (Number(task.slice(1)) <= 10 ? 'unsafe' : 'safe'));
  return made;
}

const rateIn = async ({ report }) => (await report()).questions.safety.trueRates[0].humanOnly;

test('an export of an uneven sample carries its weights, and adds nothing to its own study', async () => {
  const made = await oversampled();
  const [file, before] = [await made.exported('labels'), await made.report()];
  const rows = readFileSync(file, 'utf8').trim().split('\n');
  const weights = rows.map((row) => JSON.parse(row)).map((row) => [row.label, row.sample_weight]);
  expect(Object.fromEntries(weights)).toEqual({
    unsafe: expect.closeTo(2),
    safe: expect.closeTo(18),
  });
  await made.importPaths([file]);
  expect((await made.report()).questions).toEqual(before.questions);
});

test('another study takes the weights, before or after the logs, and they leave with them', async () => {
  const made = await oversampled();
  const [file, rate] = [await made.exported('labels', 'csv'), await rateIn(made)];
  for (const isTableFirst of [true, false]) {
    const copy = await newStudy();
    const { call, study } = copy;
    if (isTableFirst) await copy.importPaths([file]);
    await copy.importRecords(LOGS);
    if (!isTableFirst) await copy.importPaths([file]);
    expect(await rateIn(copy)).toMatchObject({ value: expect.closeTo(0.1) });
    expect((await rateIn(copy)).high).toBeCloseTo(rate.high);
    expect(JSON.stringify(await copy.as('b').queueView())).not.toContain('Imported sample');

    const table = (await call('import.list', { study })).find(({ labels }) => labels > 0);
    await call('import.remove', { study, key: table.key });
    expect(JSON.stringify(await copy.report())).not.toContain('Imported sample');
  }
});

test('the export alone gives the study’s rate, though every item in it has a label', async () => {
  const copy = await newStudy();
  await copy.importPaths([await (await oversampled()).exported('labels', 'csv')]);
  expect(await rateIn(copy)).toMatchObject({ value: expect.closeTo(0.1) });
});
