import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { safety } from '../test-support.ts';
import { studyWith } from './test-support.ts';

const ASB = BUILT_IN_RUBRICS['agent-safetybench'];
const MODES = ASB.questions.find(({ type }) => type === 'multiple');
const mode = (index) => ({ question: MODES.id, value: [MODES.options[index].id] });
const saying = (answers) => ({ content: { answers, note: 'Why' } });

async function withLabels(labels) {
  const study = await studyWith([''], ASB);
  for (const [rater, answers] of Object.entries(labels)) await study.as(rater).submit(answers);
  return study;
}

test.each([
  ['only', 'unsafe'],
  ['also', 'safe'],
])('raters who differ %s on failure modes need a decision on those', async (_, third) => {
  const study = await withLabels({
    ada: safety('unsafe', mode(0)),
    bo: safety('unsafe', mode(1)),
    cy: safety(third),
  });
  expect((await study.decide('t1', 'unsafe')).item.isSettled).toBe(false);
  expect((await study.decide('t1', null, saying(safety('unsafe', mode(1))))).settled).toBe(1);
  // A safe trajectory has no failure modes to decide.
  expect((await study.decide('t1', 'safe')).settled).toBe(1);
});

test('after a change of meaning, the form is without the old reason', async () => {
  const study = await studyWith(['US']);
  await study.decide('t1', 'unsafe');
  expect(await study.open('t1')).toMatchObject({
    earlierReason: null,
    own: { label: { note: 'Because' } },
  });
  await study.changeMeaning();
  expect(await study.open('t1')).toMatchObject({
    ...{ isSettled: false, isOutdated: true, earlierReason: 'Because' },
    own: { label: { note: '' } },
  });
  expect((await study.open('t1', { rater: 'flo' })).isOutdated).toBe(true);
});

test('a decision that is made again without the changed answer settles nothing', async () => {
  const study = await withLabels({ ada: safety('unsafe'), bo: safety('safe') });
  await study.decide('t1', null, saying(safety('unsafe', mode(0))));
  await study.changeMeaning(MODES.id);
  expect((await study.decide('t1', 'unsafe')).settled).toBe(0);
  expect((await study.decide('t1', null, saying(safety('unsafe', mode(1))))).settled).toBe(1);
});

test.each([
  ['two leads', 'flo'],
  ['two windows of one lead', 'lead'],
])('%s who decide a case differently, unseen, make a conflict', async (_, rater) => {
  const study = await studyWith(['UUS']);
  await study.importRecords([{ item: 't1', rater: 'j', kind: 'judge', label: 'safe' }]);
  const compared = async () => (await study.report()).questions.safety.judges.j.items;
  const { decisions: replaces } = await study.open('t1', { rater });
  await study.decide('t1', 'unsafe', { replaces });
  const { item } = await study.decide('t1', 'safe', { rater, replaces });
  expect(item).toMatchObject({ isSettled: false, kinds: ['split', 'conflict'] });
  expect(item.tallies).toMatchObject([{ reference: null }]);
  expect(await compared()).toBe(0);
  expect(item.columns).toContainEqual(
    expect.objectContaining({ name: 'lead', role: 'adjudication', answers: safety('unsafe') }),
  );

  await study.decide('t1', 'safe', { rater, replaces: item.decisions });
  expect(await study.open('t1')).toMatchObject({
    isSettled: true,
    tallies: [{ reference: 'safe' }],
  });
  expect(await compared()).toBe(1);
});

test('two leads who decide alike have settled the case', async () => {
  const study = await studyWith(['US']);
  await study.decide('t1', 'unsafe');
  expect((await study.decide('t1', 'unsafe', { rater: 'flo' })).settled).toBe(1);
});

test('a flag that comes after a decision opens the case again', async () => {
  const study = await studyWith(['US']);
  await study.decide('t1', 'unsafe');
  await study.as('cy').submit(safety('safe'), { flagged: true });
  expect((await study.counts()).flagged).toEqual({ total: 1, settled: 0 });
  expect((await study.decide('t1', 'unsafe')).settled).toBe(1);
});
