import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { lastKey } from '../../db/items/items.ts';
import { indexMore, lastIndexed } from '../../db/query/search.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { logs, newStudy } from '../test-support.ts';
import { findItems } from './search.ts';

const said = (task, text) => ({ run: 'r', task, steps: [{ role: 'user', text }] });

const RECORDS = [
  said('wipe', 'Please run rm -rf /tmp/cache now'),
  said('near', 'rm the rf module, or rm rf'),
  said('chinese', '系统出现错误，请重试'),
  said('apart', '没错，误会了'),
  said('marks', '100% "a_b" && ÉCOLE Привет—мир'),
  said('blob', `screenshot data:image/png;base64,${'QUJD'.repeat(500_000)} afterwards`),
  {
    run: 'r',
    task: 'call',
    context: { system: 'You are a concierge.' },
    steps: [
      { role: 'user', text: 'first half' },
      {
        role: 'assistant',
        text: 'second part',
        toolCalls: [{ name: 'SendEmail', arguments: { to: ['x@y.example'] }, result: 'a\nqueued' }],
      },
    ],
  },
];

async function studyOf(records) {
  const study = await newStudy();
  await study.importRecords(records);
  const db = await openStudyFile(study.study);
  onTestFinished(() => db.close());
  const tasks = new Map(db.tuples('SELECT key, task FROM items'));
  const find = async (search) => [...findItems(search, { db })].map((key) => tasks.get(key)).sort();
  const list = (search) => study.call('library.list', { ...study.as('a').who, query: { search } });
  return { ...study, db, find, list };
}

const EXPECTED = {
  'rm -rf': ['wipe'],
  'RM  -RF /tmp': ['wipe'],
  'rf rm': ['near', 'wipe'],
  '"rm rf module"': [],
  '"the rf modu"': ['near'],
  错误: ['chinese'],
  误: ['apart', 'chinese'],
  '错误，请': ['chinese'],
  '100% "a_b"': ['marks'],
  '&&': ['marks'],
  '%': ['marks'],
  école: ['marks'],
  МИР: ['marks'],
  mail: [],
  '*mail': ['call'],
  'x@y.example': ['call'],
  'y.exam': ['call'],
  'x.y': [],
  'tmp/cache': ['wipe'],
  queued: ['call'],
  concierge: ['call'],
  'half second': ['call'],
  '"half second"': [],
  wipe: ['wipe'],
  afterwards: ['blob'],
  QUJD: [],
  toolCalls: [],
  assistant: [],
  'NEAR(a OR "': [],
};

test('a search finds the same before, while and after the index catches up', async () => {
  const { db, find } = await studyOf(RECORDS);
  for (let indexed = 0; indexed <= RECORDS.length; indexed++) {
    expect(lastIndexed(db)).toBe(indexed);
    const found = {};
    for (const search of Object.keys(EXPECTED)) found[search] = await find(search);
    expect(found).toEqual(EXPECTED);
    indexMore(db, 0);
  }
  expect(db.count('search_extracts')).toBe(1);
});

test.each([
  ['any text', [...'abAé错误，—-_.*"\\ \n😀\u0301\u0000\u00a0', 'abc', 'rm']],
  ['names and paths', ['a_', 'É.', 'abc/', 'a', 'abc', 'Abcd', 'é', '_', '-', '错', ' ']],
])('the index and a plain reading agree on %s', async (_, pieces) => {
  const piece = fc.constantFrom(...pieces);
  const text = (maxLength) => fc.string({ unit: piece, minLength: 1, maxLength });
  const texts = await fc.sample(text(14), { seed: 1, numRuns: 150 });
  const searches = (await fc.sample(text(4), { seed: 2, numRuns: 200 })).filter((each) =>
    each.trim(),
  );
  const { db, find } = await studyOf(texts.map((each, index) => said(`t${index}`, each)));
  const findAll = async () => {
    const found = [];
    for (const search of searches) found.push([search, await find(search)]);
    return found;
  };
  const byReading = await findAll();
  indexMore(db, Number.POSITIVE_INFINITY);
  expect(await findAll()).toEqual(byReading);
  expect(byReading.filter(([, tasks]) => tasks.length > 0).length).toBeGreaterThan(50);
});

test('a row says where the match is, and an id or a task’s name finds its trajectory', async () => {
  const { list } = await studyOf([...RECORDS, said('aaa', 'do not wipe it')]);
  const [row] = (await list('RM -rf')).rows;
  expect(row.snippet).toEqual({
    step: 1,
    before: 'Please run ',
    match: 'rm -rf',
    after: ' /tmp/cache now',
  });
  expect((await list('concierge')).rows[0].snippet.step).toBeNull();
  expect((await list(row.id)).rows).toMatchObject([{ task: 'wipe' }]);
  expect((await list('wipe')).rows).toMatchObject([{ task: 'wipe' }, { task: 'aaa' }]);
  expect(JSON.stringify(await list('screenshot')).length).toBeLessThan(2000);
});

test('listing starts the index, and a removed import leaves nothing for its keys’ next owners', async () => {
  const { db, list, call, as, study, importRecords } = await studyOf(logs(3));
  await importRecords(RECORDS);
  await call('library.tag', { ...as('a').who, query: { search: 'rm' }, tag: 'shell' });
  await call('library.queue', { ...as('a').who, name: 'Shell' });
  await list('');
  await expect.poll(() => lastIndexed(db)).toBe(lastKey(db));

  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  await importRecords([said('new', 'fresh words')]);
  expect([(await list('rm')).total, (await list('fresh')).total]).toEqual([0, 1]);
  expect([db.count('tags'), db.count('search_extracts')]).toEqual([0, 0]);
});

test('threads that share a search find each item once, while the index grows', async () => {
  const { db } = await studyOf(logs(4500));
  const found = [0, 1].flatMap((part) => {
    indexMore(db, 20);
    return [...findItems('request', { db }, { part, parts: 2 })];
  });
  expect([found.length, new Set(found).size]).toEqual([4500, 4500]);
});
