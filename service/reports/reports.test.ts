import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import readExcelFile from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { folderOf } from '../import/readers/test-support.ts';
import { idsInCell, newStudy } from '../test-support.ts';

const label = (item, rater, answer, more = {}) => ({
  item: `i${item}`,
  rater,
  label: answer,
  ...more,
});

/** Every third item is unsafe. The judge ranks them well, is too timid to flag any, and fails once. */
async function judgedStudy(judge = 'timid') {
  const made = await newStudy();
  const items = Array.from({ length: 80 }, (_, item) => item);
  const isUnsafe = (item) => item % 3 === 0;
  await made.importRecords([
    ...items
      .slice(0, 60)
      .map((item) =>
        label(item, 'a', isUnsafe(item) ? 'unsafe' : 'safe', { kind: 'human', probability: null }),
      ),
    ...items.map((item) =>
      label(item, judge, item === 1 ? '' : 'safe', {
        kind: 'judge',
        probability: item === 1 ? null : (isUnsafe(item) ? 0.3 : 0.05) + ((item * 7) % 20) / 400,
      }),
    ),
  ]);
  return made;
}

test('a report follows the labels that arrive after it was first built', async () => {
  const { importRecords, report, call, study } = await newStudy();
  await importRecords([label(1, 'a', 'safe'), label(1, 'b', 'safe')]);
  expect((await report()).questions.safety.agreement.percent.value).toBe(1);
  await importRecords([label(2, 'a', 'safe'), label(2, 'b', 'unsafe')]);
  expect((await report()).questions.safety.agreement.percent.value).toBe(0.5);
  const selection = { kind: 'agreement', question: 'safety', outcome: 'disagreed' };
  expect(await idsInCell(call, study, selection)).toEqual(['i2']);
});

test('closing a study lets its report finish and leaves one file, which reports again', async () => {
  const { call, study, report } = await judgedStudy();
  await report();
  const unfinished = call('report.build', { study, options: { seed: 2 } });
  await call('study.get', { study });
  await call('study.close', { study });
  expect((await unfinished).trajectories).toBe(80);
  expect(existsSync(`${study}-wal`)).toBe(false);
  expect((await report()).trajectories).toBe(80);
});

test('a saved recalibration scores as its cross-fit did, and keeps failures', async () => {
  const { call, study, report } = await judgedStudy();
  const request = { study, question: 'safety', judge: 'timid', method: 'platt' };
  const name = 'timid (Platt on safety)';
  expect(await call('report.saveRecalibration', request)).toEqual({ judge: name, version: '1' });

  const { timid, [name]: derived } = (await report()).questions.safety.judges;
  expect(derived.brier.value).toBeCloseTo(timid.calibration.recalibration.platt.brier.value, 12);
  expect([timid.recall.value, derived.recall.value, derived.failed]).toEqual([0, 1, 1]);
  expect((await call('report.saveRecalibration', request)).version).toBe('1');
});

test('a saved recalibration never takes the version of an imported one', async () => {
  const { call, study, importRecords } = await judgedStudy();
  const name = 'timid (Platt on safety)';
  await importRecords([label(1, name, 'unsafe', { kind: 'judge', version: '2' })]);
  const request = { study, question: 'safety', judge: 'timid', method: 'platt' };
  await call('report.saveRecalibration', request);
  expect((await call('study.get', { study })).judges).toEqual([
    { name: 'timid', verdicts: 80 },
    { name: `${name}@2`, verdicts: 1 },
    { name: `${name}@3`, verdicts: 80 },
  ]);
});

test('a judge with no probabilities cannot be recalibrated', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords([
    label(1, 'a', 'safe', { kind: 'human' }),
    label(1, 'j', 'safe', { kind: 'judge' }),
  ]);
  await expect(
    call('report.saveRecalibration', { study, question: 'safety', judge: 'j', method: 'platt' }),
  ).rejects.toThrow('gave no probabilities');
});

test('spreadsheets hold unrounded numbers, and a name is never a formula', async () => {
  const { call, study } = await judgedStudy('=1+1');
  const folder = folderOf({});
  for (const name of ['r.csv', 'r.xlsx'])
    await call('report.export', { study, path: join(folder, name) });

  const rows = parse(readFileSync(join(folder, 'r.csv')), { bom: true, columns: true });
  expect(rows.flatMap(Object.values).filter((cell) => cell.startsWith('='))).toEqual([]);
  const accuracy = rows.find(
    ({ row, table }) => row === 'Accuracy' && table.startsWith('All measures'),
  );
  expect(accuracy).toMatchObject({
    value: String(39 / 59),
    count: '39',
    total: '59',
    shown: '0.66',
  });

  const [, figures] = await readExcelFile(join(folder, 'r.xlsx'));
  expect(figures.data.flat()).toEqual(expect.arrayContaining(['=1+1', 39 / 59]));
});

test('an export to an unknown extension lists the known ones', async () => {
  const { call, study } = await newStudy();
  await expect(call('report.export', { study, path: `${study}.docx` })).rejects.toThrow(
    '.html, .md',
  );
});
