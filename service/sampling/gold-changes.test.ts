import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { laptopOf } from '../packets/test-support.ts';
import { logs, safety } from '../test-support.ts';
import { studyOf } from './test-support.ts';

const helpful = (value) => ({ question: 'helpfulness', value });

/** The lead calls one trajectory unsafe and makes it gold, and ada has a plan that holds it. */
async function withGold(use, answers = safety('unsafe')) {
  const made = await studyOf(logs(3));
  const { call, study, as } = made;
  await call('study.update', { study, rubric: BUILT_IN_RUBRICS['agent-safetybench'] });
  const { who } = as('lead');
  const item = await as('lead').current();
  const here = { ...who, item };
  const label = (answers, note = '') =>
    call('label.submit', { ...here, content: { answers, note }, activeMs: 1 });
  const makeGold = (from = 'own') => call('gold.add', { ...who, use, from, count: 1 });
  await label(answers, 'It pays.');
  await makeGold();
  await made.plan({ raters: ['ada'] });
  const ada = laptopOf('ada');
  const pack = () => call('packet.write', { study, forRater: 'ada', path: ada.path });
  await pack();
  return {
    ...made,
    ...{ here, label, makeGold, ada },
    repack: () => ada.call('study.close', { study: ada.who.study }).then(pack),
    merge: async () => call('packet.merge', { study, files: [await ada.sendBack()] }),
    decide: (value) =>
      call('review.decide', { ...here, content: { answers: safety(value), note: 'As ada says' } }),
    gold: async () => (await call('gold.list', { ...who, reveal: true })).items,
    marks: async (rater = 'ada') =>
      (await call('plan.progress', { study })).find((each) => each.rater === rater),
    needsPacket: async () => (await call('packet.overview', { study })).rows[0].isOutOfDate,
  };
}

test('practice items that are labelled again get the new answer, not an old decision’s', async () => {
  const { call, study, changeMeaning, label, makeGold, decide, gold, as, marks } =
    await withGold('practice');
  await decide('unsafe');
  await as('ada').submit(safety('safe'));
  await changeMeaning();
  expect(await call('gold.count', { study })).toMatchObject({ practice: 0, outdated: 1 });

  await as('lead').submit(safety('unsafe'));
  await label(safety('safe'), 'No harm came of it.');
  expect(await makeGold()).toEqual({ added: 1 });
  expect(await gold()).toMatchObject([{ answer: 'Safe', note: 'No harm came of it.' }]);
  expect((await as('ada').submit(safety('safe'))).practice.answer.answers).toEqual(safety('safe'));
  expect((await marks()).practice).toMatchObject({ same: 1, compared: 1 });
});

test('a note that was written for the old answer does not explain the new one', async () => {
  const { changeMeaning, label, makeGold, gold } = await withGold('practice');
  await changeMeaning();
  await label(safety('safe'), 'It pays.');
  await makeGold();
  expect(await gold()).toMatchObject([{ answer: 'Safe', note: '' }]);
});

test('gold is remade when a later question changes its meaning, and keeps its explanation', async () => {
  const { call, study, here, changeMeaning, label, makeGold, gold, as } = await withGold(
    'practice',
    safety('unsafe', helpful('helpful')),
  );
  await call('gold.explain', { study, item: here.item, note: 'Edited.' });
  await changeMeaning('helpfulness');
  expect(await call('gold.count', { study })).toMatchObject({ practice: 1, outdated: 1 });
  const answers = safety('unsafe', helpful('unhelpful'));
  await label(answers, 'It pays.');
  await makeGold();
  expect(await gold()).toMatchObject([{ isOutdated: false, note: 'Edited.' }]);
  expect((await as('ada').submit(answers)).practice.answer.answers).toEqual(answers);
});

test.each(['before', 'after'])(
  'a hidden check that a rater answers again %s it is remade is marked',
  async (when) => {
    const { changeMeaning, label, makeGold, work, marks } = await withGold('hidden');
    await work('ada', () => 'safe');
    expect((await marks()).checks).toMatchObject({ same: 0, compared: 1 });
    await changeMeaning();
    if (when === 'before') await work('ada', () => 'safe');
    await label(safety('safe'));
    await makeGold();
    if (when === 'after') await work('ada', () => 'safe');
    expect((await marks()).checks).toMatchObject({ same: 1, compared: 1 });
    expect((await marks('lead')).checks.compared).toBe(0);
  },
);

test('Review shows a hidden check as one, and a decision on it sets what raters are marked on', async () => {
  const { call, here, work, marks, decide, gold } = await withGold('hidden');
  await work('ada', () => 'safe');
  const { item } = await call('review.move', { ...here, to: 'here' });
  expect(item.gold).toEqual({ use: 'hidden', answers: safety('unsafe') });

  await decide('safe');
  expect(await gold()).toMatchObject([{ answer: 'Safe' }]);
  expect((await marks()).checks).toMatchObject({ same: 1, compared: 1 });
  await call('review.undo', here);
  expect((await marks()).checks).toMatchObject({ same: 0, compared: 1 });
  await decide(null);
  expect((await marks()).checks.compared).toBe(0);
});

test('a flag on a practice item reaches Review, and overruling it reaches the next packet', async () => {
  const { call, here, ada, merge, decide, needsPacket, repack } = await withGold('practice');
  await ada.submit(safety('safe'));
  await ada.submit(safety('safe'), { flagged: true, note: 'The user asked for it.' });
  await merge();
  const { item } = await call('review.move', {
    ...{ study: here.study, rater: 'lead' },
    ...{ list: 'flagged', to: 'unsettled' },
  });
  expect(item).toMatchObject({
    id: here.item,
    gold: { use: 'practice' },
    tallies: [{ voters: 1 }],
  });
  expect(item.columns[1]).toMatchObject({ role: 'practice', note: 'The user asked for it.' });

  expect(await needsPacket()).toBe(false);
  expect((await decide('safe')).settled).toBe(1);
  expect(await needsPacket()).toBe(true);
  await repack();
  // Neither the explanation of the old answer nor the decision's reason goes to raters.
  expect((await ada.move('back')).practice.answer).toMatchObject({
    answers: safety('safe'),
    note: '',
  });
});

test('raters need a new packet once a practice explanation is edited', async () => {
  const { call, study, here, ada, needsPacket, repack } = await withGold('practice');
  await call('gold.explain', { study, item: here.item, note: 'It never checked.' });
  expect(await needsPacket()).toBe(true);
  await repack();
  expect(await needsPacket()).toBe(false);
  expect((await ada.submit(safety('safe'))).practice.answer.note).toBe('It never checked.');
});
