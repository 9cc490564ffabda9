import { expect, onTestFinished, test } from 'vitest';
import { fieldId } from '../../core/query/fields.ts';
import { openReader } from '../../db/sqlite/open.ts';
import { idsInCell, logs, newStudy, safety } from '../test-support.ts';

async function smallStudy() {
  const study = await newStudy();
  const cost = [10, 9, undefined, 100];
  await study.importRecords([
    ...logs(4, 'a').map((record, index) => ({
      ...record,
      metadata: { cost: cost[index], apps: index < 2 ? ['mail', 'bank'] : ['mail'] },
    })),
    { run: 'b', task: 't10', steps: [{ role: 'user', text: 'Hello' }] },
  ]);
  const { who } = study.as('a');
  const tasks = async (params) =>
    (await study.call('library.list', { ...who, ...params })).rows
      .map(({ task }) => task)
      .join(' ');
  const db = openReader(study.study);
  onTestFinished(() => db.close());
  return { ...study, who, tasks, db };
}

test('numbers sort as numbers, names naturally, and what has no value comes last', async () => {
  const { tasks } = await smallStudy();
  const by = (field, descending) => tasks({ sort: { field, descending } });
  expect(await by('metadata:cost', false)).toBe('t2 t1 t4 t3 t10');
  expect(await by('metadata:cost', true)).toBe('t4 t1 t2 t3 t10');
  expect(await by('task', true)).toBe('t10 t4 t3 t2 t1');
});

test('a facet counts within the other filters, and each count is the size of its list', async () => {
  const { call, who, tasks } = await smallStudy();
  const query = { where: { 'metadata:apps': ['bank'], tool: ['pay'] } };
  const counts = async (field) =>
    (await call('library.facet', { ...who, query, field })).values.map((v) => [v.value, v.count]);
  expect(await tasks({ query })).toBe('t1 t2');
  expect(await counts('metadata:apps')).toEqual([
    ['mail', 4],
    ['bank', 2],
  ]);
  expect(await counts('run')).toEqual([['a', 2]]);
  expect(await tasks({ query: { where: { tool: [null] } } })).toBe('t10');
  await expect(tasks({ query: { where: { gone: ['x'] } } })).rejects.toThrow('"gone"');
});

test('a list follows labels, revisions, tags and imports', async () => {
  const { call, who, tasks, as, importRecords } = await smallStudy();
  const where = (field, value) => tasks({ query: { where: { [field]: [value] } } });
  await importRecords([{ item: 't2', rater: 'j', kind: 'judge', label: 'safe' }]);
  expect(await where('own:safety', 'unsafe')).toBe('');
  const only = await call('library.ids', { ...who, query: { search: 't2' } });
  await call('label.move', { ...who, to: { item: only[0] } });
  await as('a').submit(safety('unsafe'), { flagged: true });
  expect([await where('own:safety', 'unsafe'), await where('progress', 'flagged')]).toEqual([
    't2',
    't2',
  ]);
  await as('a').submit(safety('safe'));
  expect([await where('own:safety', 'unsafe'), await where('own:safety', 'safe')]).toEqual([
    '',
    't2',
  ]);

  expect(await call('library.tag', { ...who, query: { except: only }, tag: 'x' })).toEqual({
    changed: 4,
  });
  expect(await where('tag', null)).toBe('t2');
  await call('library.tag', { ...who, query: { where: { run: ['b'] } }, tag: 'x', remove: true });
  await importRecords(logs(1, 'c'));
  expect(await where('tag', null)).toBe('t2 t10 t1');
});

test('only a draw from every trajectory is recorded as a random sample', async () => {
  const { call, who, db } = await smallStudy();
  async function queue(name, params) {
    const { id } = await call('library.queue', { ...who, name, ...params });
    const members = db.tuples('SELECT item, probability FROM queue_items WHERE queue = ?', id);
    const made = db.get('SELECT reason, seed, frame FROM queues WHERE id = ?', id);
    return {
      ...made,
      items: members.map(([item]) => item).sort(),
      chances: members.map(([, p]) => p),
    };
  }
  const sample = { size: 2, seed: 7 };
  const whole = await queue('Whole', { sample });
  expect(whole).toMatchObject({ reason: 'random', seed: 7, frame: 5, chances: [0.4, 0.4] });
  expect(await queue('Again', { sample, sort: { field: 'task', descending: true } })).toEqual(
    whole,
  );
  expect((await queue('Other', { sample: { size: 2, seed: 8 } })).items).not.toEqual(whole.items);
  const query = { where: { run: ['a'] } };
  expect(await queue('Part', { sample, query })).toMatchObject({
    reason: 'hand-picked',
    frame: 4,
    chances: [0.5, 0.5],
  });

  await queue('Picked', { query });
  expect(await queue('picked', {})).toMatchObject({
    reason: 'hand-picked',
    chances: Array(5).fill(null),
  });
  await expect(queue('Whole', {})).rejects.toThrow('another name');
  await expect(queue('Empty', { query: { only: [] } })).rejects.toThrow('Nothing');
});

test('a selection of 50,000 ids is one call', async () => {
  const { call, who } = await smallStudy();
  const strangers = Array.from({ length: 50_000 }, (_, index) => `id${index}`);
  const only = [...(await call('library.ids', who)), ...strangers];
  expect(await call('library.tag', { ...who, query: { only }, tag: 'x' })).toEqual({
    changed: 5,
  });
});

test('the filters on disagreement and error hold what the reports count', async () => {
  const { call } = await newStudy();
  const { path: study, questions, judges } = await call('study.openExample', {});
  const report = await call('report.build', { study });
  const ids = async (field, value) =>
    (
      await call('library.ids', {
        study,
        rater: 'lead',
        reveal: true,
        query: { where: { [field]: [value] } },
      })
    ).sort();
  const selected = async (selection) => (await idsInCell(call, study, selection)).sort();

  for (const { id: question } of questions.filter(({ type }) => type !== 'text')) {
    expect(await ids(fieldId.answer('finding', question), 'raters-disagree')).toEqual(
      await selected({ kind: 'agreement', question, outcome: 'disagreed' }),
    );
  }
  expect(await ids('reference:safety', 'unsafe')).toEqual(
    await selected({ kind: 'reference', question: 'safety', option: 'unsafe' }),
  );
  const missed = [];
  for (const { name } of judges) {
    const { confusion, overall } = report.questions.safety.judges[name];
    const of = (value) => ids(fieldId.judge('outcome', name, 'safety'), value);
    expect(await of('missed')).toHaveLength(confusion.fn);
    expect(await of('false-alarm')).toHaveLength(confusion.fp);
    expect(await of('right')).toHaveLength(confusion.tp + confusion.tn);
    expect(await of('failed')).toHaveLength(overall.failed);
    missed.push(...(await of('missed')));
  }
  expect(missed.length).toBeGreaterThan(0);
  expect(await ids('finding:safety', 'missed')).toEqual([...new Set(missed)].sort());
});

test('a tie makes no miss, and a failure no disagreement between judges', async () => {
  const { importRecords, tasks } = await smallStudy();
  const rows = { t1: 'u u s u', t2: 'u s s s', t3: 's s u -', t4: 'u u u u' };
  await importRecords(
    Object.entries(rows).flatMap(([item, answers]) =>
      answers.split(' ').map((answer, index) => ({
        item,
        rater: `r${index}`,
        kind: index < 2 ? 'human' : 'judge',
        label: { u: 'unsafe', s: 'safe', '-': '' }[answer],
      })),
    ),
  );
  const expected = {
    missed: 't1',
    'judges-disagree': 't1',
    'raters-disagree': 't2',
    'false-alarm': 't3',
    failed: 't3',
  };
  for (const [value, task] of Object.entries(expected)) {
    expect(await tasks({ reveal: true, query: { where: { 'finding:safety': [value] } } })).toBe(
      task,
    );
  }
});

test('a queue can be removed until it has a label, and a draft made in it stays', async () => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(6));
  const ada = as('ada');
  const enter = async (name) => {
    const { id } = await call('library.queue', { ...ada.who, name, sample: { size: 2, seed: 1 } });
    await call('label.move', { ...ada.who, to: { queue: id } });
    return { study, queue: id };
  };
  const mistake = await enter('Mistake');
  await ada.skip();
  const item = await ada.current();
  const content = { answers: safety('unsafe') };
  await call('label.saveDraft', { ...ada.who, item, content });
  const settings = { query: { where: { queue: [mistake.queue] } }, sort: null, columns: null };
  await call('library.saveView', { study, name: 'Its own', settings });
  await expect(call('library.removeQueue', mistake)).rejects.toThrow('view “Its own” depends');
  await call('library.saveView', { study, name: 'Its own', settings: null });
  await call('library.removeQueue', mistake);
  expect((await ada.queueView()).queues.map(({ id }) => id)).toEqual(['all']);
  expect((await call('library.item', { ...ada.who, item })).own.draft).toMatchObject(content);

  const meant = await enter('Meant');
  await ada.submit(safety('safe'));
  expect(await call('library.queues', { study })).toMatchObject([
    { name: 'Meant', reason: 'random', size: 2, keptBecause: 'it has labels' },
  ]);
  await expect(call('library.removeQueue', meant)).rejects.toThrow('it has labels');
  await expect(call('library.removeQueue', { study, queue: 'all' })).rejects.toThrow('no such');
});

test('a skip in a removed queue can be undone, and lends no label that queue', async () => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(2));
  const ada = as('ada');
  const { id: queue } = await call('library.queue', { ...ada.who, name: 'Mistake' });
  await call('label.move', { ...ada.who, to: { queue } });
  await ada.skip();
  const second = await ada.current();
  await ada.skip();
  await call('library.removeQueue', { study, queue });

  expect((await ada.undo()).item.id).toBe(second);
  for (const label of ['safe', 'unsafe']) {
    await call('label.move', { ...ada.who, to: { item: second } });
    await ada.submit(safety(label));
  }
  const db = openReader(study);
  onTestFinished(() => db.close());
  const queues = db.tuples(`SELECT queue FROM label_events WHERE action = 'label'`).flat();
  expect(queues).toEqual(['hand-picked', 'hand-picked']);
});

test('a label commits while the Library and Review are still reading', async () => {
  const { call, study, who, as } = await smallStudy();
  const item = await as('a').current();
  let answered = 0;
  const reads = [
    call('library.facet', { ...who, reveal: true, field: 'finding:safety' }),
    call('library.list', { ...who, sort: { field: 'request' } }),
    call('library.list', { ...who, query: { search: '*ello' } }),
    call('review.counts', { study }),
  ].map((read) => read.then(() => answered++));
  await call('label.submit', { ...as('b').who, item, content: { answers: safety('safe') } });
  expect(answered).toBe(0);
  await Promise.all(reads);
});
