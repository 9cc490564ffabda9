import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { samplePath } from '../../fixtures/corpus.ts';
import { logs, newStudy, safety } from '../../service/test-support.ts';

async function removable() {
  const opened = await newStudy();
  const { call, study } = opened;
  async function remove(position) {
    const { key } = (await call('import.list', { study })).at(position);
    return call('import.remove', { study, key });
  }
  return { ...opened, remove, summary: () => call('study.get', { study }) };
}

test('removing the only import empties the study, and it can be imported again', async () => {
  const { importPaths, remove, summary, as } = await removable();
  const paths = ['agent-safetybench', 'r-judge.json', 'openai-chat.jsonl'].map((name) =>
    samplePath(name),
  );
  const first = await importPaths(paths);
  await as('a').queueView();
  expect(await remove(0)).toMatchObject({ removed: first.imported, kept: 0 });
  expect(await summary()).toMatchObject({ trajectories: 0, raters: [], judges: [] });
  expect(await importPaths(paths)).toEqual(first);
});

test('a trajectory that someone has labelled or begun is kept, with that work', async () => {
  const { importRecords, remove, summary, as, call } = await removable();
  await importRecords(logs(5));
  const a = as('a');
  const { item } = await a.submit(safety('unsafe'));
  await call('label.saveDraft', { ...a.who, item: item.id, content: { answers: safety('safe') } });
  expect(await remove(0)).toMatchObject({ removed: 3, kept: 2 });
  expect(await summary()).toMatchObject({ trajectories: 2, raters: [{ name: 'a', labels: 1 }] });
});

test('what a later import also brought stays, as if only that one had happened', async () => {
  const rows = (...items) =>
    items.flatMap((item) => [
      { item, rater: 'a', label: 'safe' },
      { item, rater: 'j', kind: 'judge', label: 'unsafe' },
    ]);
  const later = [logs(3).slice(1), rows('t2', 'loose')];
  const both = await removable();
  for (const records of [logs(2), rows('t1', 't2', 'loose', 'gone'), ...later])
    await both.importRecords(records);
  await both.remove(-1);
  await both.remove(-1);

  const alone = await removable();
  for (const records of later) await alone.importRecords(records);
  for (const what of ['trajectories', 'labels']) {
    const [got, wanted] = [await both.exported(what), await alone.exported(what)];
    expect(readFileSync(got, 'utf8')).toBe(readFileSync(wanted, 'utf8'));
  }
});
