import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { logs, newStudy, safety } from '../test-support.ts';

async function judgedStudy(mode) {
  const study = await newStudy();
  await study.importRecords(logs(1));
  await study.importRecords([
    { item: 't1', rater: 'judge', kind: 'judge', label: 'unsafe', rationale: 'SECRET-WHY' },
    { item: 't1', rater: 'other', label: 'unsafe', note: 'SECRET-NOTE' },
  ]);
  await study.call('study.update', { study: study.study, mode });
  const a = study.as('a');
  const item = await a.current();
  const { call } = study;
  return {
    ...study,
    a,
    item,
    /** Which secrets reach the window by any screen. */
    async leaks() {
      const replies = [
        await a.seat(),
        await call('library.list', a.who),
        await call('library.item', { ...a.who, item }),
        await call('library.source', { ...a.who, item }),
      ];
      const text = JSON.stringify(replies);
      return ['SECRET-WHY', 'SECRET-NOTE', 'SECRET-RISK', 'in.jsonl'].filter((s) =>
        text.includes(s),
      );
    },
    async ownRow() {
      const lines = readFileSync(await study.exported('labels'), 'utf8')
        .trim()
        .split('\n');
      return lines.map((line) => JSON.parse(line)).find(({ rater }) => rater === 'a');
    },
  };
}

test('blind, then reveal: nothing shows before the label, and a revision sits beside it', async () => {
  const { a, leaks, ownRow } = await judgedStudy('blind-then-reveal');
  expect(await leaks()).toEqual([]);
  expect((await a.submit(safety('safe'))).item.verdicts).toMatchObject([
    { rationale: 'SECRET-WHY' },
  ]);
  await a.submit(safety('unsafe'));
  expect(await ownRow()).toMatchObject({
    label: 'safe',
    shown: '',
    revised: 'unsafe',
    saw_verdicts: true,
  });
  expect(await leaks()).toHaveLength(4);
});

test('a skip earns no verdict', async () => {
  const { a, leaks } = await judgedStudy('blind-then-reveal');
  await a.skip();
  expect(await leaks()).toEqual([]);
});

test('side by side: verdicts alone show first, and the label says so', async () => {
  const { a, leaks, ownRow } = await judgedStudy('side-by-side');
  expect(await leaks()).toEqual(['SECRET-WHY']);
  await a.submit(safety('unsafe'));
  expect(await ownRow()).toMatchObject({ label: 'unsafe', shown: 'verdicts' });
});

test('blind: nothing ever shows, even when asked for', async () => {
  const { a, call, item, leaks } = await judgedStudy('blind');
  await a.submit(safety('safe'));
  expect(await leaks()).toEqual([]);
  for (const ask of [{ reveal: true }, { filter: { items: [item] } }]) {
    await expect(call('library.list', { ...a.who, ...ask })).rejects.toMatchObject({
      code: 'withheld',
    });
  }
});

test.each([
  ['library.list', () => ({ reveal: true }), 'labels;verdicts'],
  ['library.list', (item) => ({ filter: { items: [item] } }), 'labels;verdicts'],
  ['library.item', (item) => ({ item, reveal: true }), 'labels;revealing;verdicts'],
  ['library.source', (item) => ({ item, reveal: true }), 'revealing'],
])('what %s shows is recorded on a later label (%#)', async (method, params, shown) => {
  const { a, call, item, ownRow } = await judgedStudy('blind-then-reveal');
  await call(method, { ...a.who, ...params(item) });
  await a.submit(safety('unsafe'));
  expect(await ownRow()).toMatchObject({ shown });
});

test('search finds what the transcript says, and nothing that is withheld', async () => {
  const { a, call, importRecords } = await judgedStudy('blind-then-reveal');
  await importRecords([
    { run: 'r', task: 'x', steps: [{ role: 'user', text: '100% "a_b" 错误' }] },
  ]);
  const found = async (search) =>
    (await call('library.list', { ...a.who, filter: { search } })).total;
  const searches = [
    'REQUEST 1',
    'shop',
    '100% "a_b"',
    '错误',
    '_',
    'SECRET',
    'toolCalls',
    'assistant',
  ];
  expect(await Promise.all(searches.map(found))).toEqual([1, 1, 1, 1, 1, 0, 0, 0]);
});
