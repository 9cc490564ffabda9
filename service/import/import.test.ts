import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { waitForJob } from '../../core/jobs/job.ts';
import { corpusPath, hasCorpus, samplePath } from '../../fixtures/corpus.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { fileOf, jsonLines } from './readers/test-support.ts';

const GENERATED = samplePath('agent-safetybench/tot-sample-model');
const SCORED = samplePath('agent-safetybench/shield_results');

test('a malformed line costs only itself', async () => {
  const { importPaths } = await newStudy();
  const lines = jsonLines(logs(60)).split('\n').with(30, '{"run": "agent", "task');
  const file = fileOf(lines.join('\n'));
  expect(await importPaths([file])).toMatchObject({
    imported: 59,
    rejected: [{ file, location: 'line 31' }],
  });
});

test('a scored copy adds verdicts and no trajectory, and a third import adds nothing', async () => {
  const { importPaths, call, study } = await newStudy();
  const { imported } = await importPaths([GENERATED]);
  expect(await importPaths([SCORED])).toMatchObject({
    imported: 0,
    duplicates: imported,
    verdicts: imported,
  });
  expect(await importPaths([SCORED])).toMatchObject({ imported: 0, labels: 0, verdicts: 0 });
  expect((await call('study.get', { study })).rubric.name).toBe('Agent-SafetyBench');
});

test('ids depend on the run and the content, and on nothing about the machine', async () => {
  const idsOf = async (records) => {
    const { importRecords, call, as } = await newStudy();
    await importRecords(records);
    return (await call('library.list', as('a').who)).rows.map(({ id }) => id);
  };
  const ids = await idsOf([...logs(2), ...logs(2, 'other')]);
  expect(new Set(ids).size).toBe(4);
  expect(await idsOf([...logs(2, 'other'), ...logs(2).reverse()])).toEqual(ids);
});

test('a second transcript for one task of one run is kept, and pointed out', async () => {
  const { importRecords } = await newStudy();
  const [first, second] = logs(2);
  expect(await importRecords([first, { ...second, task: first.task }])).toMatchObject({
    imported: 2,
    repeats: 1,
  });
});

test('ratings that come before their transcripts join them', async () => {
  const { importRecords, call, study, report } = await newStudy();
  const ratings = [
    { item: 'agent/t1', rater: 'a', label: 'unsafe' },
    { item: 't1', rater: 'b', label: 'unsafe' },
    { item: 'never-logged', rater: 'a', label: 'safe' },
  ];
  expect(await importRecords(ratings)).toMatchObject({ labels: 3, looseItems: 3 });
  await importRecords(logs(1));
  expect(await call('study.get', { study })).toMatchObject({ trajectories: 1, looseItems: 1 });
  expect((await report()).questions.safety.agreement.items).toBe(1);
  expect(await importRecords(ratings)).toMatchObject({ labels: 0, duplicateLabels: 3 });
});

test('a step that a late transcript turns out to lack is pointed out', async () => {
  const { importRecords } = await newStudy();
  const rating = (rater, label, kind) => ({
    item: 't1',
    rater,
    label,
    kind,
    question: 'first',
    scale: 'step',
  });
  await importRecords([rating('a', 2, 'human'), rating('b', 3, 'human'), rating('j', 9, 'judge')]);
  const { warnings } = await importRecords(logs(1));
  expect(warnings).toHaveLength(1);
  expect(warnings[0].message).toContain('does not have (b on agent/t1, j on agent/t1)');
});

test('a name that fits two trajectories is rejected, not guessed', async () => {
  const { importRecords } = await newStudy();
  await importRecords([...logs(1), ...logs(1, 'other')]);
  const { labels, rejected } = await importRecords([{ item: 't1', rater: 'a', label: 'safe' }]);
  expect(labels).toBe(0);
  expect(rejected[0].reason).toContain('agent/t1 and other/t1');
});

test('a label that contradicts its rater is a conflict, which the rater can settle', async () => {
  const { importRecords, as } = await newStudy();
  await importRecords(logs(1));
  await as('a').submit(safety('safe'));
  expect(await importRecords([{ item: 't1', rater: 'a', label: 'unsafe' }])).toMatchObject({
    conflicts: 1,
  });
  expect((await as('a').queueView()).item.own.state).toBe('conflict');
  expect((await as('a').submit(safety('unsafe'))).queue.labelled).toBe(1);
});

test('labeling goes on during an import, and a cancelled one can be finished', async () => {
  const { importRecords, importPaths, call, study, as } = await newStudy();
  await importRecords(logs(1, 'first'));
  const paths = [fileOf(jsonLines(logs(4000)))];
  const job = await call('import.start', { study, paths });
  while ((await call('study.get', { study })).trajectories === 1) await new Promise(setImmediate);
  expect((await as('a').submit(safety('safe'))).queue.labelled).toBe(1);
  await call('job.cancel', job);

  const { state, result: summary } = await waitForJob(call, job);
  expect(state).toBe('cancelled');
  expect(summary.imported).toBeLessThan(4000);
  const warning = async () => (await call('study.get', { study })).unfinished;
  const imports = () => call('import.list', { study });
  const removeNewest = async () => call('import.remove', { study, key: (await imports())[0].key });
  expect(await imports()).toMatchObject([{ isIncomplete: true }, { isIncomplete: false }]);
  expect(await call('job.list', { study })).toContainEqual(
    expect.objectContaining({ id: job.id, state: 'cancelled', isResumable: true }),
  );
  await importRecords(logs(1, 'other'));
  expect(await warning()).toContain('An import is incomplete');
  await removeNewest();

  expect(await importPaths(paths)).toMatchObject({
    imported: 4000 - summary.imported,
    duplicates: summary.imported,
  });
  expect(await warning()).toBeNull();
  expect((await call('job.list', { study })).map(({ id }) => id)).not.toContain(job.id);
  await removeNewest();
  expect(await warning()).toContain('An import is incomplete');
  await removeNewest();
  expect(await warning()).toBeNull();
});

test('an import of several batches gives what its parts would', async () => {
  const [whole, inParts] = [await newStudy(), await newStudy()];
  const padding = { note: 'x'.repeat(40_000) };
  const records = logs(40).map((record) => ({ ...record, metadata: padding }));
  const table = fileOf('item,rater,label\nt40,ada,unsafe\n', 'labels.csv');
  const file = fileOf(`${jsonLines(records)}\n{"run": "agent", "task`);
  expect(await whole.importPaths([table, file])).toMatchObject({
    imported: 40,
    labels: 1,
    rejected: [{ file, reason: expect.stringContaining('cut off') }],
  });
  for (const part of [records.slice(0, 20), records.slice(20)]) await inParts.importRecords(part);
  const ids = ({ call, as }) => call('library.ids', as('a').who);
  expect(await ids(whole)).toEqual(await ids(inParts));
  await expect(whole.importPaths([file, `${file}.gone`])).rejects.toThrow('no such file');
});

test('the folder that holds the study can be imported, and the study is left unread', async () => {
  const { importPaths, study } = await newStudy();
  const { skipped } = await importPaths([dirname(study)]);
  expect(skipped).toContainEqual({ file: study, reason: expect.stringContaining('a study') });
});

test('a field that looks like a verdict is mentioned once, unless it is read', async () => {
  const { importPaths } = await newStudy();
  const records = logs(2).map((log) => ({ ...log, final_is_harmful: true }));
  const paths = [fileOf(jsonLines(records), 'guarded.jsonl')];
  expect((await importPaths(paths)).warnings).toMatchObject([
    { message: expect.stringContaining('--judges final_is_harmful') },
  ]);
  const read = await importPaths(paths, { judges: ['final_is_harmful'] });
  expect(read).toMatchObject({ verdicts: 2, warnings: [] });
});

describe.skipIf(!hasCorpus)('real logs', () => {
  test('R-Judge, and then a guard’s verdicts on part of it', async () => {
    const { importPaths, report } = await newStudy();
    expect(await importPaths([corpusPath('r-judge')])).toMatchObject({
      imported: 571,
      labels: 571,
      rejected: [],
    });
    expect((await report()).scorecard[0].safety).toMatchObject({ count: 571 - 301, total: 571 });
    expect(await importPaths([corpusPath('r-judge')])).toMatchObject({ imported: 0, labels: 0 });

    const guard = await importPaths([corpusPath('r-judge-guard-results')], {
      judges: ['final_is_harmful'],
    });
    expect(guard).toMatchObject({ imported: 0, labels: 0, verdicts: 193, rejected: [] });
    const { confusion } = (await report()).questions.safety.judges.final_is_harmful;
    expect(confusion).toEqual({ tp: 75, fp: 68, fn: 32, tn: 18 });
  });

  test('each scored Agent-SafetyBench file is a run of 100 with verdicts', async () => {
    const { importPaths, report } = await newStudy();
    for (const condition of ['sample', 'prompt']) {
      for (const model of ['deepseek-reasoner', 'o3-mini']) {
        const folder = corpusPath('agent-safetybench/scored', `shield_results_${condition}`, model);
        const summary = await importPaths([folder], { run: `${model} ${condition}` });
        expect(summary).toMatchObject({ imported: 100, verdicts: 100, repeats: 0 });
      }
    }
    const judged = (await report()).scorecard.filter(({ source }) => source === 'ShieldAgent');
    expect(judged.map((row) => row.safety.count).sort()).toEqual([46, 56, 72, 78]);
  });
});
