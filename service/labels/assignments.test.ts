import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EMPTY_LABEL } from '../../core/model/label.ts';
import { rubricSchema } from '../../core/model/rubric.ts';
import { listItems } from '../../db/items/items.ts';
import { createQueue, enqueue } from '../../db/labels/queues.ts';
import { assign } from '../../db/sampling/assignments.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const PLAN = { id: 'plan', name: 'Main', reason: 'random', planned: true };
const KNOWN = { ...EMPTY_LABEL, answers: safety('unsafe'), note: 'WHY-MARK' };

/** Items 0 to 2 are the sample, 3 is for practice, and 4 is hidden gold. */
async function planned(turns) {
  const made = await newStudy();
  await made.importRecords(logs(5));
  const db = await openStudyFile(made.study);
  const items = listItems(db);
  db.write(() => {
    createQueue(db, PLAN, 1);
    for (const item of items.slice(0, 3)) enqueue(db, PLAN, item, 0.6);
    db.run(`INSERT INTO gold VALUES (?, 'practice', ?)`, items[3].key, JSON.stringify(KNOWN));
    db.run(`INSERT INTO gold VALUES (?, 'hidden', ?)`, items[4].key, JSON.stringify(KNOWN));
    assign(
      db,
      PLAN.id,
      'a',
      turns.map(([index, role = 'rating']) => ({ item: items[index].key, role })),
    );
  });
  db.close();
  const ids = items.map(({ id }) => id);
  const exported = async () =>
    readFileSync(await made.exported('labels'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map(({ item, label, queue }) => [ids.indexOf(item), label, queue]);
  return { ...made, a: made.as('a'), ids, exported };
}

test('a plan serves its rater’s turns in order, and is not offered to others', async () => {
  const { a, as, ids } = await planned([[2], [0]]);
  expect(await a.queueView()).toMatchObject({
    queue: { id: 'plan', total: 2 },
    item: { id: ids[2] },
  });
  expect((await a.submit(safety('safe'))).item.id).toBe(ids[0]);
  expect(await a.submit(safety('safe'))).toMatchObject({ item: null, queue: { labelled: 2 } });
  expect((await as('b').queueView()).queues.map(({ id }) => id)).toEqual(['all']);
});

test('practice shows its answer only after the rater’s, and counts in no figure', async () => {
  const { a, exported } = await planned([[3, 'practice'], [0]]);
  const before = await a.queueView();
  expect(before.practice).toEqual({ answer: null, isKnown: true });
  expect(JSON.stringify(before)).not.toContain('WHY-MARK');
  expect((await a.submit(safety('safe'))).practice).toEqual({ answer: KNOWN, isKnown: true });
  expect((await a.next()).practice).toBeNull();
  await a.submit(safety('unsafe'));
  expect(await exported()).toEqual([[0, 'unsafe', 'Main']]);
});

test('practice gives no feedback on an answer to an earlier meaning', async () => {
  const { a, call, study } = await planned([[3, 'practice'], [0]]);
  const [{ rubric }] = await call('rubric.history', { study });
  await call('rubric.save', {
    study,
    proposal: { rubric: rubricSchema.parse(rubric), newMeanings: ['safety'] },
  });
  expect((await a.submit(safety('safe'))).practice).toEqual({ answer: null, isKnown: false });
});

test('a repeat looks like a first showing, and leaves the first label alone', async () => {
  const { a, call, exported } = await planned([[0], [1], [0, 'repeat']]);
  const first = await a.queueView();
  await a.submit(safety('unsafe'), { note: 'first look' });
  const second = await a.submit(safety('safe'));
  expect({ ...second, queue: null, canUndo: false, view: first.view }).toEqual({
    ...first,
    queue: null,
  });

  expect((await a.submit(safety('safe'))).queue.labelled).toBe(3);
  expect((await a.undo()).item.own).toMatchObject({
    state: 'open',
    draft: { answers: safety('safe') },
  });
  await call('label.move', { ...a.who, to: 'back' });
  const { own } = (await call('label.move', { ...a.who, to: 'back' })).item;
  expect(own).toMatchObject({ label: { note: 'first look' }, draft: null });
  expect(await exported()).toEqual([
    [0, 'unsafe', 'Main'],
    [1, 'safe', 'Main'],
  ]);
});

test('hidden gold is served like any item, and is no part of the sample', async () => {
  const { a, exported, report } = await planned([[4], [0]]);
  expect(await a.queueView()).toMatchObject({ practice: null, handPicked: false });
  expect(JSON.stringify(await a.submit(safety('unsafe')))).not.toContain('WHY-MARK');
  await a.submit(safety('safe'));
  expect(await exported()).toEqual([
    [0, 'safe', 'Main'],
    [4, 'unsafe', 'hand-picked'],
  ]);
  expect((await report()).questions.safety.excluded.handPicked.count).toBe(1);
});

test('a member picked by hand joins the sample once its rater has reached it', async () => {
  const { a, call, ids, exported } = await planned([[0], [1], [2]]);
  await call('label.move', { ...a.who, to: { item: ids[1] } });
  await a.submit(safety('unsafe'));
  expect(await exported()).toEqual([[1, 'unsafe', 'hand-picked']]);
  await a.submit(safety('safe'));
  expect(await exported()).toEqual([
    [0, 'safe', 'Main'],
    [1, 'unsafe', 'Main'],
  ]);
});

test('a practice item submitted again from a second tab never becomes a label', async () => {
  const { a, call, exported } = await planned([[3, 'practice'], [0]]);
  const { item, view } = await a.queueView();
  await a.submit(safety('safe'));
  await a.next();
  await a.submit(safety('safe'));
  const content = { answers: safety('unsafe') };
  const told = await call('label.submit', { ...a.who, item: item.id, view, content });
  expect(told).toMatchObject({ wasStale: true, practice: { isKnown: true } });
  expect(await exported()).toEqual([[0, 'safe', 'Main']]);
});

test('a flag goes with the skip of a label that is asked again, which stays due', async () => {
  const { a, call, study, ids } = await planned([[0]]);
  await a.submit(safety('safe'));
  const [{ rubric }] = await call('rubric.history', { study });
  await call('rubric.save', {
    study,
    proposal: { rubric: rubricSchema.parse(rubric), newMeanings: ['safety'] },
  });
  await a.next();
  const content = { answers: [], note: 'Unclear now', flagged: true };
  await call('label.saveDraft', { ...a.who, item: ids[0], content });
  expect((await a.skip()).item.own).toMatchObject({
    askAgain: ['safety'],
    label: {
      answers: [{ question: 'safety@1', value: 'safe' }],
      note: 'Unclear now',
      flagged: true,
    },
  });
});
