import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { createService } from '../../service/index.ts';
import { OpenStudies } from '../../service/runtime/open-studies.ts';
import { logs, newStudy, safety } from '../../service/test-support.ts';
import { Answering } from './answering.ts';
import { LabelSession } from './session.ts';

const { questions } = BUILT_IN_RUBRICS['agent-safetybench'];
const [safetyQuestion, modes, risk] = questions;

async function atWork() {
  const study = await newStudy(BUILT_IN_RUBRICS['agent-safetybench']);
  await study.importRecords(logs(2));
  // A connection of its own, so that the test can tell SQLite that the disk is full.
  const studies = new OpenStudies();
  const db = await studies.get(study.study);
  onTestFinished(() => studies.closeAll());
  const call = createClient(createService({ studies }).dispatch);
  const session = new LabelSession(call, study.as('a').who);
  await session.load();
  return {
    ...study,
    db,
    session,
    answering: new Answering(session, questions),
    state: session.store.getState,
  };
}

test('picking one option and then another leaves only the last', async () => {
  const { session, answering, as } = await atWork();
  answering.choose(safetyQuestion, 'unsafe');
  answering.choose(risk, 'leak');
  answering.choose(risk, 'code');
  answering.choose(modes, 'bad-choice');
  answering.choose(modes, 'no-lookup');
  await session.flush();
  expect((await as('a').queueView()).item.own.draft.answers).toEqual(
    safety(
      'unsafe',
      { question: 'risk', value: 'code' },
      { question: 'failure_modes', value: ['no-lookup', 'bad-choice'] },
    ),
  );
});

test('undo takes back changes on screen before it takes back a label', async () => {
  const { session, answering, state } = await atWork();
  answering.choose(safetyQuestion, 'unsafe');
  await session.submit();
  answering.choose(safetyQuestion, 'safe');
  await session.undo();
  expect(state()).toMatchObject({
    content: { answers: [] },
    queueView: { queue: { labelled: 1 } },
  });
  await session.undo();
  expect(state()).toMatchObject({
    content: { answers: safety('unsafe') },
    queueView: { queue: { labelled: 0 } },
  });
});

test('a typed note is one change to undo, and redo puts it back', async () => {
  const { session, answering, state } = await atWork();
  answering.choose(safetyQuestion, 'unsafe');
  for (const note of ['w', 'wh', 'why']) session.edit({ note }, { typedIn: 'note' });
  await session.undo();
  expect(state().content).toMatchObject({ answers: safety('unsafe'), note: '' });
  await session.undo();
  session.redo();
  session.redo();
  expect(state().content).toMatchObject({ answers: safety('unsafe'), note: 'why' });
  await session.undo();
  answering.choose(safetyQuestion, 'safe');
  session.redo();
  expect(state().content).toMatchObject({ answers: safety('safe'), note: '' });
  await session.flush();
});

test('a key pressed during a submit never lands on the next item', async () => {
  const { session, answering, state } = await atWork();
  answering.choose(safetyQuestion, 'unsafe');
  const submitting = session.submit();
  answering.choose(safetyQuestion, 'safe');
  await Promise.all([submitting, session.submit()]);
  expect(state()).toMatchObject({
    content: { answers: [] },
    queueView: { queue: { labelled: 1 } },
  });
});

test('on a full disk the answer stays, is never called saved, and is saved later', async () => {
  const { session, answering, state, db } = await atWork();
  const { id } = state().queueView.item;
  answering.choose(safetyQuestion, 'unsafe');
  await session.flush();

  db.pragma(`max_page_count = ${db.pragma('page_count')}`);
  const seen = new Set();
  session.store.subscribe(({ save }) => seen.add(save));
  const note = 'long enough to need new pages '.repeat(1000);
  session.edit({ note });
  await session.submit();
  await session.move('next');
  expect(state()).toMatchObject({ save: 'failed', content: { note }, queueView: { item: { id } } });
  expect(state().error).toContain('The disk is full');
  expect(seen).not.toContain('saved');

  db.pragma('max_page_count = 1000000');
  await session.submit();
  expect(state()).toMatchObject({
    save: 'saved',
    error: null,
    queueView: { queue: { labelled: 1 } },
  });
});

test('after a reload, undo takes back the draft on screen and not the label before it', async () => {
  const { session, answering, state } = await atWork();
  answering.choose(safetyQuestion, 'unsafe');
  await session.submit();
  answering.choose(safetyQuestion, 'safe');
  await session.load();
  expect(await session.undo()).toBe(false);
  expect(state()).toMatchObject({
    content: { answers: [] },
    queueView: { queue: { labelled: 1 } },
  });
});

test('a rater whose trajectory was removed under them is told, and can then go on', async () => {
  const { session, answering, state, call, study, importRecords } = await atWork();
  const [{ key }] = await call('import.list', { study });
  await importRecords(logs(1, 'later'));
  await call('import.remove', { study, key });
  answering.choose(safetyQuestion, 'safe');
  await session.submit();
  expect(state().error).toContain('has no trajectory');
  await session.retry();
  expect(state()).toMatchObject({
    error: null,
    queueView: { item: { trajectory: { run: 'later' } } },
  });
});
