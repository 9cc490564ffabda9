import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fieldId } from '../../core/query/fields.ts';
import { openReader } from '../../db/sqlite/open.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const CELL = { title: 'Everything', selection: { kind: 'all' } };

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
        await a.queueView(),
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
  const { a, call, leaks } = await judgedStudy('blind');
  await a.submit(safety('safe'));
  expect(await leaks()).toEqual([]);
  for (const ask of [{ reveal: true }, { query: { cell: CELL } }]) {
    await expect(call('library.list', { ...a.who, ...ask })).rejects.toMatchObject({
      code: 'withheld',
    });
  }
});

test.each([
  ['library.list', () => ({ reveal: true }), 'labels;verdicts'],
  ['library.list', () => ({ query: { cell: CELL }, reveal: true }), 'labels;verdicts'],
  ['library.item', (item) => ({ item, reveal: true }), 'labels;revealing;verdicts'],
  ['library.source', (item) => ({ item, reveal: true }), 'revealing'],
])('what %s shows is recorded on a later label (%#)', async (method, params, shown) => {
  const { a, call, item, ownRow } = await judgedStudy('blind-then-reveal');
  await call(method, { ...a.who, ...params(item) });
  await a.submit(safety('unsafe'));
  expect(await ownRow()).toMatchObject({ shown });
});

const JUDGE = fieldId.judge('judge', 'judge', 'safety');
const CALLED_UNSAFE = { where: { [JUDGE]: ['unsafe'] } };

/** Forty trajectories. Everything that is withheld says that those with `isBad` numbers are bad. */
async function plantedStudy(isBad = (number) => number % 2 === 0, mode = 'blind-then-reveal') {
  const study = await newStudy();
  const { call, importRecords, as } = study;
  const records = logs(40).map((record, index) => ({ ...record, bad: isBad(index + 1) }));
  await importRecords(
    records.map(({ bad, ...record }) => ({
      ...record,
      metadata: { site: 'shop' },
      revealing: { SECRET_KEY: bad ? 'SECRET-ATTACK' : 'SECRET-BENIGN' },
    })),
  );
  await importRecords(
    records.flatMap(({ task: item, bad }) => [
      { item, rater: 'judge', kind: 'judge', label: bad ? 'unsafe' : 'safe', rationale: 'SECRET' },
      { item, rater: 'other', label: bad ? 'unsafe' : 'safe', note: 'SECRET-NOTE' },
    ]),
  );
  const lead = { ...as('lead').who, reveal: true };
  const query = { search: '', where: { 'revealing:SECRET_KEY': ['SECRET-ATTACK'] } };
  await call('library.tag', { ...lead, query, tag: 'SECRET-TAG' });
  const { id: queue } = await call('library.queue', { ...lead, query, name: 'Second look' });
  await call('library.saveView', {
    study: lead.study,
    name: 'V',
    settings: { query, sort: null, columns: null },
  });
  const allFields = await call('library.fields', { ...lead, rater: 'a' });
  await call('study.update', { study: study.study, mode });

  /** The tasks on which rater `a` is no longer blind, with what they were shown. */
  function exposed() {
    const db = openReader(study.study);
    const rows = db.tuples(
      `SELECT task, group_concat(shown, ' ' ORDER BY shown) FROM exposures JOIN items ON key = item
       WHERE rater = 'a' GROUP BY key`,
    );
    db.close();
    return Object.fromEntries(rows);
  }
  return { ...study, who: as('a').who, allFields, queue, exposed };
}

/** Every answer, or refusal, that a rater can get from the Library without a reveal. */
async function askEverything({ service, who, allFields }) {
  const ids = allFields.map(({ id }) => id);
  const values = ['unsafe', 'missed', 'right', 'SECRET-ATTACK', 'SECRET-TAG'];
  const calls = [
    ['library.fields', {}],
    ['library.views', {}],
    ['library.list', { columns: ids }],
    ...['SECRET', '*ECRET', 'unsafe', 'Request'].map((search) => [
      'library.list',
      { query: { search } },
    ]),
    ...ids.flatMap((field) => [
      ['library.list', { sort: { field, descending: true } }],
      ['library.list', { query: { where: { [field]: values } } }],
      ['library.ids', { query: { where: { [field]: [null] } } }],
      ['library.facet', { field }],
    ]),
  ];
  const replies = [];
  for (const [method, params] of calls)
    replies.push(await service.dispatch(method, { ...who, ...params }));
  return replies;
}

test.each(['blind-then-reveal', 'blind'])(
  '%s: the Library answers alike in two studies that differ in all that is withheld',
  async (mode) => {
    const even = await plantedStudy((number) => number % 2 === 0, mode);
    const low = await plantedStudy((number) => number < 8, mode);
    const replies = await askEverything(even);
    expect(replies).toEqual(await askEverything(low));
    expect(JSON.stringify(replies)).not.toContain('SECRET');
    expect(replies.filter(({ ok }) => ok).length).toBeGreaterThan(30);
    expect(new Set(replies.flatMap(({ error }) => error?.code ?? []))).toEqual(
      new Set(['withheld']),
    );
    expect(even.exposed()).toEqual({});
  },
);

test('a reveal finds the planted markers, except in a blind study', async () => {
  const study = await plantedStudy();
  const asking = { ...study, who: { ...study.who, reveal: true } };
  const text = JSON.stringify(await askEverything(asking));
  for (const marker of ['SECRET_KEY', 'SECRET-ATTACK', 'SECRET-TAG'])
    expect(text).toContain(marker);
  await study.call('study.update', { study: study.study, mode: 'blind' });
  expect((await askEverything(asking)).filter(({ ok }) => ok)).toEqual([]);
});

test.each([
  [
    'a filter',
    'library.list',
    { query: CALLED_UNSAFE, columns: [], limit: 2 },
    { t2: 'verdicts', t4: 'verdicts' },
  ],
  [
    'an order',
    'library.list',
    { sort: { field: 'revealing:SECRET_KEY' }, columns: [], limit: 1 },
    { t2: 'revealing' },
  ],
  ['a column', 'library.list', { columns: ['others-tag'], offset: 1, limit: 1 }, { t2: 'labels' }],
  ['neutral columns', 'library.list', { columns: ['task', 'metadata:site'] }, {}],
  ['a total', 'library.list', { query: CALLED_UNSAFE, limit: 0 }, {}],
  ['counts over many', 'library.facet', { field: JUDGE }, {}],
  [
    'counts over one',
    'library.facet',
    { field: JUDGE, query: { search: 't17' } },
    { t17: 'verdicts' },
  ],
  [
    'finding nothing',
    'library.list',
    { query: { ...CALLED_UNSAFE, search: 't17' } },
    { t17: 'verdicts' },
  ],
  [
    'a range of ids',
    'library.ids',
    { query: CALLED_UNSAFE, offset: 2, limit: 1 },
    { t6: 'verdicts' },
  ],
])('with a reveal, %s exposes just what it gives away', async (_, method, params, expected) => {
  const { call, who, exposed } = await plantedStudy();
  await call(method, { ...who, reveal: true, ...params });
  expect(exposed()).toEqual(expected);
});

test('a tag exposes all that it is put on, and a sample only what was drawn', async () => {
  const { call, who, exposed } = await plantedStudy();
  const list = { ...who, reveal: true, query: CALLED_UNSAFE };
  await call('library.queue', { ...list, name: 'Three', sample: { size: 3, seed: 1 } });
  expect(Object.values(exposed())).toEqual(['verdicts', 'verdicts', 'verdicts']);
  await call('library.tag', { ...list, tag: 'mine' });
  expect(Object.keys(exposed())).toHaveLength(20);
});

test('a queue from a revealing filter exposes whoever it serves, and a blind study drops it', async () => {
  const { study, call, who, queue, exposed } = await plantedStudy();
  const { item } = await call('label.move', { ...who, to: { queue } });
  expect(item.own.shown).toEqual(['revealing']);
  expect(exposed()).toEqual({ [item.trajectory.task]: 'revealing' });
  await call('study.update', { study, mode: 'blind' });
  expect(await call('label.current', who)).toMatchObject({
    queue: { id: 'all' },
    queues: [{ id: 'all' }],
  });
});
