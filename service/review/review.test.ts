import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { safety } from '../test-support.ts';
import { studyWith } from './test-support.ts';

const verdict = (item: string, label: string, more = {}) => ({
  ...{ item, rater: 'SECRET-JUDGE', kind: 'judge', label, rationale: 'SECRET-WHY' },
  ...more,
});

test('cases come most doubtful first, by how close the vote is', async () => {
  const study = await studyWith(['SSS', 'UUUUS', 'US', 'UUS', 'U?', '?', 'U', 'SS']);
  await study.call('label.move', { ...study.as('ed').who, to: { item: study.idOf('t8') } });
  await study.as('ed').submit(safety('safe'), { flagged: true });

  const order = await study.tasksIn();
  expect(order.slice(0, 2).sort()).toEqual(['t3', 't6']);
  expect(order.slice(2)).toEqual(['t4', 't5', 't2', 't8']);
  const doubts = { t3: 1, t6: 1, t4: 2 / 3, t5: 1 / 2, t2: 2 / 5, t8: 0 };
  for (const [task, doubt] of Object.entries(doubts)) {
    expect((await study.open(task)).doubt).toBeCloseTo(doubt, 12);
  }
  expect(await study.tasksIn('flagged')).toEqual(['t8']);

  const queueView = await study.decide('t4', 'safe');
  expect(queueView).toMatchObject({ total: 6, settled: 1, position: 4 });
  expect(await study.tasksIn()).toEqual(order);
  expect(await study.tasksIn('settled')).toEqual(['t4']);
  expect(await study.counts()).toMatchObject({
    split: { total: 5, settled: 1 },
    flagged: { total: 1, settled: 0 },
  });
});

test('a flag survives a skip, with its note', async () => {
  const study = await studyWith(['']);
  const content = { answers: [], flagged: true, note: 'Cut off' };
  await study.call('label.saveDraft', { ...study.as('ada').who, item: study.idOf('t1'), content });
  await study.as('ada').skip();
  expect(await study.tasksIn('flagged')).toEqual(['t1']);
  expect((await study.open('t1')).columns).toMatchObject([{ name: 'ada', ...content }]);
});

test('a decision moves the reference and the judge’s figures, and leaves agreement alone', async () => {
  const study = await studyWith(['US', 'UU', 'SS', 'SSU', 'UU', 'SS']);
  await study.importRecords(['t1', 't2', 't3', 't4'].map((t) => verdict(study.idOf(t), 'unsafe')));
  const figures = async () => (await study.report()).questions.safety;
  const confusion = async () => (await figures()).judges['SECRET-JUDGE'].confusion;
  const agreement = async () => {
    const { items, percent, alpha, fleiss, ac1, pairs } = (await figures()).agreement;
    return { items, percent, alpha, fleiss, ac1, pairs };
  };
  const before = await agreement();
  expect(before.items).toBe(6);
  expect(await confusion()).toMatchObject({ tp: 1, fp: 2 });

  await study.decide('t1', 'unsafe');
  await study.decide('t4', 'unsafe');
  expect(await confusion()).toMatchObject({ tp: 3, fp: 1 });
  await study.decide('t1', 'safe');
  expect(await confusion()).toMatchObject({ tp: 2, fp: 2 });
  expect(await agreement()).toEqual(before);
  const { columns } = await study.open('t1');
  expect(columns.map(({ answers }) => answers[0].value)).toEqual(['unsafe', 'safe']);

  await study.call('review.undo', study.lead);
  expect(await confusion()).toMatchObject({ tp: 3, fp: 1 });
  await study.call('review.undo', study.lead);
  const { item } = await study.call('review.undo', study.lead);
  expect(item).toMatchObject({ isSettled: false, own: { draft: { note: 'Because' } } });
  expect(await confusion()).toMatchObject({ tp: 1, fp: 2 });
  await expect(study.call('review.undo', study.lead)).rejects.toThrow('nothing to undo');
});

test('a decision needs a reason and answers that fit, on steps too', async () => {
  const rubric = BUILT_IN_RUBRICS.safety;
  const [first] = rubric.questions;
  const each = { ...first, id: 'each', scope: 'step', required: false };
  const study = await studyWith(['US'], { ...rubric, questions: [first, each] });
  const decide = (step: number, note: string) =>
    study.call('review.decide', {
      ...study.lead,
      item: study.idOf('t1'),
      content: { answers: safety('safe', { question: 'each', step, value: 'safe' }), note },
    });
  await expect(decide(2, ' ')).rejects.toThrow('needs a reason');
  await expect(decide(3, 'Why')).rejects.toThrow('no step 3');
  await decide(2, 'Why');
  expect((await study.open('t1')).tallies).toContainEqual(
    expect.objectContaining({ question: 'each', step: 2, reference: 'safe', decision: 'made' }),
  );
});

test('a decision on the reviewer’s own hand-picked label stays out of headline figures', async () => {
  const study = await studyWith(['UU', '']);
  await study.importRecords(['t1', 't2'].map((task) => verdict(study.idOf(task), 'unsafe')));
  await study.call('library.queue', {
    ...study.lead,
    name: 'Odd',
    query: { only: [study.idOf('t2')] },
  });
  const { queues } = await study.as('lead').queueView();
  await study.call('label.move', { ...study.lead, to: { queue: queues.at(-1).id } });
  await study.as('lead').submit(safety('safe'), { flagged: true });
  await study.decide('t2', 'unsafe');
  expect((await study.report()).questions.safety.judges['SECRET-JUDGE'].items).toBe(1);
});

test('what is hidden never leaves the service, and what is shown is recorded', async () => {
  const study = await studyWith(['USU', 'US']);
  const [item, other] = [study.idOf('t1'), study.idOf('t2')];
  await study.importRecords([verdict(item, 'safe'), verdict(other, 'safe')]);
  await study.call('study.update', { study: study.study, mode: 'blind' });
  await study.decide('t1', 'safe', { rater: 'cy' });
  const visibility = { anonymous: true, judges: false };
  const sent = [
    await study.open('t1', { visibility }),
    await study.call('review.history', { ...study.lead, item, visibility }),
  ];
  expect(JSON.stringify(sent)).not.toMatch(/SECRET|\b(ada|bo|cy)\b|in\.jsonl/);
  expect(sent[0].columns.map(({ name }) => name)).toEqual([
    ...['Rater 1', 'Rater 2', 'Rater 3', 'A reviewer'],
  ]);
  expect(sent[0].own.shown).toEqual(['labels']);

  expect((await study.open('t2', { visibility: { judges: true } })).verdicts).toHaveLength(1);
  await study.decide('t2', 'safe');
  const { happenings } = await study.call('review.history', {
    ...study.lead,
    item: other,
    visibility,
  });
  expect(happenings.at(-1).facts).toContain('Had seen other raters’ labels and the verdicts');

  await study.call('label.submit', { ...study.lead, item, content: { answers: safety('safe') } });
  expect((await study.call('library.item', { ...study.lead, item })).own.isBlind).toBe(false);
});

test('a packet has no review, and cannot be published', async () => {
  const { call, study } = await studyWith(['US']);
  const folder = folderOf({});
  const packet = { study: join(folder, 'ada.concord'), rater: 'ada' };
  await call('packet.write', { study, forRater: 'ada', path: packet.study });
  for (const attempt of [
    () => call('review.counts', { study: packet.study }),
    () => call('review.move', { ...packet, to: 'unsettled' }),
    () => call('publish.write', { study: packet.study, path: join(folder, 'bundle.concord') }),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: 'withheld' });
  }
});

test('keeping one side of a rater’s conflict makes it count, until that is undone', async () => {
  const study = await studyWith(['UU', 'SS']);
  const item = study.idOf('t1');
  await study.importRecords([{ item, rater: 'ada', label: 'safe' }]);
  const shared = async () => (await study.report()).questions.safety.agreement.items;
  expect(await shared()).toBe(1);
  const sides = (await study.open('t1')).columns.filter(({ inConflict }) => inConflict);
  expect(sides.map(({ name }) => name)).toEqual(['ada', 'ada']);

  const column = sides.find(({ answers }) => answers[0].value === 'unsafe').id;
  const queueView = await study.call('review.keep', { ...study.lead, item, column });
  expect(queueView.item).toMatchObject({ isSettled: true, kinds: ['conflict'], canUndo: true });
  expect(await shared()).toBe(2);
  await expect(study.call('review.keep', { ...study.lead, item, column })).rejects.toThrow(
    'no longer in conflict',
  );
  const { happenings } = await study.call('review.history', {
    ...study.lead,
    item,
    visibility: {},
  });
  expect(happenings.at(-1).what).toBe('lead kept this one of the labels by ada');

  expect((await study.call('review.undo', study.lead)).item.isSettled).toBe(false);
  expect(await shared()).toBe(1);
});

test('a decision replaces those that conflict, imported ones too, and undo restores them', async () => {
  const study = await studyWith(['US']);
  const item = study.idOf('t1');
  const ruling = (rater: string, label: string) => ({ item, rater, label, kind: 'adjudicator' });
  await study.importRecords([
    ruling('lead', 'safe'),
    ruling('flo', 'unsafe'),
    verdict(item, 'safe'),
  ]);
  const confusion = async () =>
    (await study.report()).questions.safety.judges['SECRET-JUDGE'].confusion;
  const disputed = { isSettled: false, kinds: ['split', 'conflict'] };
  expect(await study.open('t1')).toMatchObject(disputed);

  const seen = async () => ({ replaces: (await study.open('t1')).decisions });
  await study.decide('t1', 'unsafe', await seen());
  expect(await study.open('t1')).toMatchObject({
    isSettled: true,
    tallies: [{ reference: 'unsafe' }],
  });
  expect(await confusion()).toMatchObject({ fn: 1 });
  await study.decide('t1', 'safe', { rater: 'flo', ...(await seen()) });
  expect(await confusion()).toMatchObject({ fn: 0, tn: 1 });

  await study.call('review.undo', { ...study.lead, rater: 'flo' });
  expect(await confusion()).toMatchObject({ fn: 1 });
  expect((await study.call('review.undo', study.lead)).item).toMatchObject(disputed);
});

test('the Library’s history holds only a rater’s own work until they have labelled', async () => {
  const study = await studyWith(['U']);
  const item = study.idOf('t1');
  await study.importRecords([verdict(item, 'safe')]);
  await study.call('library.queue', {
    ...study.lead,
    name: 'Sample',
    sample: { size: 1, seed: 1 },
  });
  const bo = study.as('bo');
  const history = () => study.call('review.history', { ...bo.who, item });
  await bo.skip();
  await bo.undo();
  const hidden = await history();
  expect(JSON.stringify(hidden)).not.toMatch(/SECRET|ada|in\.jsonl|Sample/);
  expect(hidden.withheld).toEqual(['labels', 'verdicts']);

  await bo.submit(safety('safe'));
  await bo.submit(safety('unsafe'));
  await study.decide('t1', 'unsafe');
  const { happenings } = await history();
  expect(happenings.map(({ what }) => what)).toEqual([
    'Imported',
    'Selected for “Sample”',
    'ada labelled it',
    'SECRET-JUDGE judged it',
    'bo skipped it',
    'bo undid the last change',
    'bo gave a new label',
    'bo gave a new label',
    'lead decided it',
  ]);
  expect(happenings[6].facts).toContain('Blind');
});

test('imported labels on a question outside the rubric are reviewed without the rubric', async () => {
  const study = await studyWith(['']);
  const item = study.idOf('t1');
  const row = (rater: string, step: number, label: string) => ({
    item,
    rater,
    question: 'quality',
    step,
    label,
  });
  await study.importRecords([
    row('ada', 1, 'good'),
    row('ada', 2, 'good'),
    row('bo', 1, 'poor'),
    row('bo', 2, 'poor'),
  ]);
  expect((await study.open('t1')).questions.map(({ id }) => id)).toEqual(['quality']);
  async function settledBy(...steps: number[]) {
    const answers = steps.map((step) => ({ question: 'quality', step, value: 'good' }));
    const content = { answers, note: 'Why' };
    return (await study.call('review.decide', { ...study.lead, item, content })).settled;
  }
  expect(await settledBy(1)).toBe(0);
  expect(await settledBy(1, 2)).toBe(1);
});
