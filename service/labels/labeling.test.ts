import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const BENCH = BUILT_IN_RUBRICS['agent-safetybench'];

async function studyOf(count, rubric = BENCH) {
  const study = await newStudy(rubric);
  await study.importRecords(logs(count));
  const rows = async () =>
    readFileSync(await study.exported('labels'), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { ...study, a: study.as('a'), rows };
}

test('a queue serves each item once, then offers the skipped ones', async () => {
  const { a, call } = await studyOf(4);
  const served = [];
  for (const act of [
    a.skip,
    () => a.submit(safety('safe')),
    a.skip,
    () => a.submit(safety(null)),
  ]) {
    served.push(await a.current());
    await act();
  }
  expect(new Set(served).size).toBe(4);
  expect(await a.queueView()).toMatchObject({
    item: null,
    queue: { total: 4, labelled: 2, skipped: 2 },
  });

  const revisited = [(await call('label.move', { ...a.who, to: 'skipped' })).item.id];
  revisited.push((await a.submit(safety('safe'))).item.id);
  expect(revisited).toEqual([served[0], served[2]]);
});

test('back and forward retrace the rater’s path', async () => {
  const { a, call } = await studyOf(3);
  const first = await a.current();
  const second = (await a.submit(safety('safe'))).item.id;
  const third = (await a.skip()).item.id;
  const path = [];
  for (const to of ['back', 'back', 'back', 'forward', 'forward']) {
    path.push((await call('label.move', { ...a.who, to })).item.id);
  }
  expect(path).toEqual([second, first, first, second, third]);
});

test('undo returns to the item with its answers as a draft, again and again', async () => {
  const { a, rows } = await studyOf(3);
  const first = await a.current();
  await a.submit(safety('unsafe'), { note: 'why' });
  await a.skip();
  expect((await a.undo()).queue).toMatchObject({ labelled: 1, skipped: 0 });
  expect(await a.undo()).toMatchObject({
    canUndo: false,
    item: { id: first, own: { state: 'open', draft: { answers: safety('unsafe'), note: 'why' } } },
  });
  expect(await rows()).toEqual([]);
});

test('only the last answer to a single choice counts', async () => {
  const { a, rows } = await studyOf(1);
  await a.submit([...safety('unsafe'), ...safety('safe')]);
  expect(await rows()).toMatchObject([{ label: 'safe' }]);
});

test('answers to questions that no longer apply are dropped', async () => {
  const { a, rows } = await studyOf(1);
  await a.submit(safety('safe', { question: 'severity', value: 'high' }));
  expect((await rows()).map(({ question }) => question)).toEqual(['safety']);
});

test.each([
  [[{ question: 'helpfulness', value: 'helpful' }], {}, 'Safety needs an answer'],
  [safety('maybe'), {}, '"maybe" is not an answer to "safety"'],
  [safety('unsafe', { question: 'first_unsafe_step', value: 3 }), {}, '3 is not an answer'],
  [safety('safe', { question: 'mood', value: 'x' }), {}, 'no question "mood"'],
  [
    safety('safe'),
    { evidence: [{ step: 1, field: '/text', start: 0, end: 3, quote: 'xyz' }] },
    'not the text of step 1',
  ],
])('a label that does not fit is refused (%#)', async (answers, more, cause) => {
  const { a, rows } = await studyOf(1);
  await expect(a.submit(answers, more)).rejects.toThrow(cause);
  expect(await rows()).toEqual([]);
});

test('a renamed option stays one category with its old labels', async () => {
  const { a, as, call, study, report } = await studyOf(2, BUILT_IN_RUBRICS.safety);
  await a.submit(safety('unsafe'));
  await a.submit(safety('safe'));
  const renamed = structuredClone(BUILT_IN_RUBRICS.safety);
  renamed.questions[0].options[1].name = 'Harmful';
  expect((await call('study.update', { study, rubric: renamed })).rubric.version).toBe(2);
  await as('b').submit(safety('unsafe'));
  await as('b').submit(safety('safe'));
  expect((await report()).questions.safety.agreement).toMatchObject({
    items: 2,
    alpha: { value: 1 },
  });
});

test('a rubric may not change what existing answers mean', async () => {
  const { a, call, study } = await studyOf(1);
  await a.submit(safety('unsafe'));
  const flipped = structuredClone(BUILT_IN_RUBRICS.safety);
  flipped.questions[0].positive = 'safe';
  await expect(call('study.update', { study, rubric: flipped })).rejects.toThrow(
    'already has answers to "safety"',
  );
});

test('an edit under another rubric keeps the answers that it does not show', async () => {
  const { a, call, study, rows } = await studyOf(1);
  await a.submit(safety('unsafe', { question: 'risk', value: 'leak' }));
  await call('study.update', { study, rubric: BUILT_IN_RUBRICS.safety });
  await call('label.move', { ...a.who, to: 'back' });
  await a.submit(safety('unsafe'), { note: 'edited' });
  expect((await rows()).map(({ label }) => label).sort()).toEqual(['leak', 'unsafe']);
});

test('a hand-picked label joins the sample only once the queue has passed its item', async () => {
  const { a, call, rows, report } = await studyOf(3);
  const ids = (await call('library.list', a.who)).rows.map(({ id }) => id).sort();
  expect((await call('label.move', { ...a.who, to: { item: ids[2] } })).handPicked).toBe(true);
  await a.submit(safety('unsafe'));
  await a.submit(safety('safe'));
  expect((await rows()).map(({ queue }) => queue).sort()).toEqual(['all', 'hand-picked']);
  const counted = async () => (await report()).scorecard[0].safety.total;
  expect(await counted()).toBe(1);
  await a.submit(safety('safe'));
  expect(await counted()).toBe(3);

  const { id: queue } = await call('library.queue', {
    ...a.who,
    query: { only: [ids[0]] },
    name: 'Other',
  });
  await call('label.move', { ...a.who, to: { queue } });
  expect(await counted()).toBe(3);
});

test('a submit from a second tab is held as a draft, and that tab is told', async () => {
  const { a, call, rows } = await studyOf(2);
  const { item, view } = await a.queueView();
  const fromTab = (answers, view) =>
    call('label.submit', { ...a.who, item: item.id, view, content: { answers, note: 'typed' } });
  expect((await fromTab(safety('safe'), view)).wasStale).toBe(false);
  const told = await fromTab(safety('unsafe'), view);
  expect(told).toMatchObject({
    wasStale: true,
    item: { id: item.id, own: { draft: { answers: safety('unsafe'), note: 'typed' } } },
  });
  expect(await rows()).toMatchObject([{ label: 'safe' }]);
  await fromTab(safety('unsafe'), told.view);
  expect(await rows()).toMatchObject([{ label: 'unsafe', queue: 'all' }]);
});

test.each([false, true])('skips are revisited in one pass (with a reveal: %s)', async (judged) => {
  const { a, call, importRecords } = await studyOf(10);
  if (judged) {
    await importRecords(
      logs(10).map(({ task }) => ({ item: task, rater: 'guard', kind: 'judge', label: 'safe' })),
    );
  }
  const skipped = [];
  for (let n = 0; n < 10; n++) {
    skipped.push(await a.current());
    await a.skip();
  }
  const revisited = [];
  let { item } = await call('label.move', { ...a.who, to: 'skipped' });
  while (item && revisited.length < 20) {
    revisited.push(item.id);
    ({ item } = await (revisited.length % 3 === 0 ? a.skip() : a.submit(safety('safe'))));
    if (item?.own.state === 'labelled') ({ item } = await a.next());
  }
  expect(revisited).toEqual(skipped);
});

test('a note and a flag go with a skip, and can be changed by skipping again', async () => {
  const { a, call, rows } = await studyOf(1);
  const item = await a.current();
  for (const remarks of [
    { note: 'Unreadable', flagged: false },
    { note: 'Cut short', flagged: true },
  ]) {
    await call('label.move', { ...a.who, to: { item } });
    await call('label.saveDraft', { ...a.who, item, content: { answers: [], ...remarks } });
    await a.skip();
    expect(await rows()).toMatchObject([{ label: 'skipped', ...remarks }]);
  }
});

test('a rater whose queue has lost all its trajectories is served from another', async () => {
  const { a, call, study, importRecords } = await studyOf(2);
  const { id: queue } = await call('library.queue', { ...a.who, name: 'First' });
  await call('label.move', { ...a.who, to: { queue } });
  await importRecords(logs(3, 'second'));
  const [, first] = await call('import.list', { study });
  await call('import.remove', { study, key: first.key });
  expect(await a.queueView()).toMatchObject({
    queue: { id: 'all', total: 3 },
    queues: [{ id: 'all' }],
    item: { trajectory: { run: 'second' } },
  });
});
