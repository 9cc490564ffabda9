import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { samplePath } from '../../fixtures/corpus.ts';
import { logs, newStudy, safety } from '../test-support.ts';

/** The example has every kind of answer: sets, steps, revisions, skips, evidence and failures. */
test.each(['jsonl', 'csv', 'xlsx'])(
  'a study rebuilt from its %s export is the same',
  async (extension) => {
    const source = await newStudy();
    const { path: example } = await source.call('study.openExample', {});
    const exportOf = async (what, to) => {
      const path = await source.exported(what, to);
      await source.call('export.write', { study: example, what, path });
      return path;
    };
    const [trajectories, labels] = [
      await exportOf('trajectories'),
      await exportOf('labels', extension),
    ];

    const copy = await newStudy();
    expect(await copy.importPaths([trajectories, labels])).toMatchObject({
      rejected: [],
      conflicts: 0,
      looseItems: 0,
    });
    const lines = (path) => readFileSync(path, 'utf8').split('\n').sort();
    expect(lines(await copy.exported('trajectories'))).toEqual(lines(trajectories));
    expect(lines(await copy.exported('labels'))).toEqual(lines(await exportOf('labels')));

    const job = await source.call('import.start', {
      study: example,
      paths: [trajectories, labels],
    });
    expect(await source.call('job.wait', job)).toMatchObject({
      state: 'finished',
      result: { imported: 0, labels: 0, verdicts: 0 },
    });
  },
);

test('logs of every format come back as the same trajectories', async () => {
  const { importPaths, exported } = await newStudy();
  const samples = ['agent-safetybench', 'r-judge.json', 'assebench.json', 'openai-chat.jsonl'];
  const { imported } = await importPaths(samples.map((name) => samplePath(name)));
  expect(await importPaths([await exported('trajectories')])).toMatchObject({
    imported: 0,
    duplicates: imported,
  });
});

test('text never becomes a spreadsheet formula, and reads back as it was', async () => {
  const { importRecords, exported } = await newStudy();
  await importRecords([{ item: '=1+1', rater: '@a', label: 'safe', note: '-2+cmd' }]);
  const csv = await exported('labels', 'csv');
  expect(readFileSync(csv, 'utf8')).toMatch(/\n'=1\+1,'@a,safe,.*,'-2\+cmd,/);

  const copy = await newStudy();
  await copy.importPaths([csv]);
  const row = JSON.parse(readFileSync(await copy.exported('labels'), 'utf8'));
  expect(row).toMatchObject({ item: '=1+1', rater: '@a', note: '-2+cmd' });
});

test('an export never overwrites a study', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(1));
  await expect(call('export.write', { study, what: 'labels', path: study })).rejects.toThrow();
  expect((await call('study.get', { study })).trajectories).toBe(1);
});

test('a selection of 50,000 ids exports every rater’s row of just those items', async () => {
  const { call, study, importRecords, exported } = await newStudy();
  await importRecords(
    ['x', 'y'].flatMap((item) => ['a', 'b'].map((rater) => ({ item, rater, label: 'safe' }))),
  );
  const items = [...Array.from({ length: 49_999 }, (_, n) => `absent-${n}`), 'y'];
  const path = await exported('labels', 'csv');
  await call('export.write', { study, what: 'labels', path, query: { only: items } });
  expect(readFileSync(path, 'utf8').match(/^\w,\w(?=,)/gm)).toEqual(['y,a', 'y,b']);
});

test('labels from any hand-picked queue stay out of the headlines after an export', async () => {
  const { call, as, importRecords, exported } = await newStudy();
  await importRecords(logs(3));
  const a = as('a');
  const reached = [await a.current(), (await a.submit(safety('safe'))).item.id];
  const { id } = await call('library.queue', {
    ...a.who,
    query: { except: reached },
    name: 'Odd ones',
  });
  await call('label.move', { ...a.who, to: { queue: id } });
  await a.submit(safety('unsafe'));

  const copy = await newStudy();
  await copy.importPaths([await exported('labels')]);
  expect((await copy.report()).questions.safety.excluded.handPicked.count).toBe(1);
});
