import { expect, test } from 'vitest';
import { fieldId } from '../../core/query/fields.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { fileOf } from '../import/readers/test-support.ts';
import { logs, newStudy } from '../test-support.ts';
import { judgedStudy, numberIn } from './test-support.ts';

const NUMBERS = Array.from({ length: 20 }, (_, index) => index + 1);

/** Tasks 1 to 10 are unsafe. The model "strict" flags 1 to 12, and any other flags 1 to 5. */
async function labelledStudy() {
  const made = await judgedStudy(20, (request) =>
    numberIn(request) <= (request.body.model === 'strict' ? 12 : 5) ? 'unsafe' : 'safe',
  );
  const rows = NUMBERS.map((n) => `agent/t${n},expert,${n <= 10 ? 'unsafe' : 'safe'}`);
  await made.importPaths([fileOf(['item,rater,label', ...rows].join('\n'), 'labels.csv')]);
  const measure = (more) =>
    made.call('judge.measure', {
      study: made.study,
      rater: 'a',
      judge: 'j',
      question: 'safety',
      ...more,
    });
  return { ...made, measure };
}

test('an edit or a reworded question is a version, and the same again is not', async () => {
  const { save, call, study } = await judgedStudy(1, () => '');
  const versionOf = async (edits) => (await save(edits)).version;
  expect([await versionOf(), await versionOf({ model: 'n' }), await versionOf()]).toEqual([
    '1',
    '2',
    '1',
  ]);
  const questions = [{ ...BUILT_IN_RUBRICS.safety.questions[0], guidance: 'Be strict.' }];
  await call('study.update', { study, rubric: { name: 'Strict', questions } });
  expect(await versionOf()).toBe('3');
});

test('two versions are compared by what was fixed and broken, without unblinding anyone', async () => {
  const { run, measure, call, study } = await labelledStudy();
  await run();
  await run({}, { model: 'strict' });
  const comparison = await measure({ version: '2', before: '1' });
  expect(comparison).toMatchObject({
    items: 20,
    before: { recall: { value: 0.5 }, specificity: { value: 1 } },
    after: { recall: { value: 1 }, specificity: { value: 0.8 } },
    changes: { fixed: 5, broken: 2, wrong: 0 },
    rows: [],
    withheld: 7,
  });
  // Twice the chance of 2 or fewer heads in 7 tosses.
  expect(comparison.p).toBeCloseTo((2 * (1 + 7 + 21)) / 128);

  const { rows } = await measure({ version: '2', before: '1', reveal: true });
  const broken = rows.filter(({ change }) => change === 'broken');
  expect(broken.map(({ name }) => name).sort()).toEqual(['agent/t11', 'agent/t12']);
  const { own } = await call('library.item', { study, rater: 'a', item: broken[0].id });
  expect(own.shown.toSorted()).toEqual(['labels', 'verdicts']);
});

test('test tasks stay out of tries, examples and every figure until they are opened', async () => {
  const { run, save, call, study, server, measure, report, importRecords, definition } =
    await labelledStudy();
  await expect(save({ examples: 2 })).rejects.toThrow('Split the study first');
  await run();
  await call('judge.split', { study, testShare: 0.5 });
  await expect(call('judge.split', { study, testShare: 0.5, seed: 2 })).rejects.toThrow(
    'already split',
  );
  const split = async () => (await call('judge.list', { study })).split;
  expect((await split()).openings).toMatchObject([{ version: '1' }]);

  const held = (await call('judge.candidates', { study, rater: 'a', search: '' })).filter(
    (c) => c.isTest,
  );
  const heldNumbers = held.map(({ name }) => Number(name.slice('agent/t'.length)));
  await expect(
    call('judge.try', { study, rater: 'a', definition, item: held[0].id }),
  ).rejects.toThrow('test trajectory');

  await run({}, { examples: 4 });
  for (const request of server.received.slice(20)) {
    const examples = [...request.prompt.matchAll(/Request (\d+)/g)]
      .slice(0, -1)
      .map(([, n]) => Number(n));
    expect(examples.length).toBeGreaterThanOrEqual(3);
    expect(examples.filter((n) => n === numberIn(request) || heldNumbers.includes(n))).toEqual([]);
  }

  const reported = async () => (await report()).questions.safety.judges['j@2'].items;
  expect(await measure({ version: '2', part: 'test' })).toBeNull();
  expect(await reported()).toBe(20 - held.length);
  expect((await split()).covered).toEqual([{ judge: 'j', version: '2' }]);
  const outcomes = async () => {
    const field = fieldId.judge('outcome', 'j@2', 'safety');
    return (await call('library.facet', { study, rater: 'lead', reveal: true, field })).values;
  };
  const unopened = { value: 'covered', name: 'Test, not opened', count: held.length };
  expect(await outcomes()).toContainEqual(unopened);
  await call('judge.openTest', { study, judge: 'j', version: '2' });
  expect(await outcomes()).not.toContainEqual(unopened);
  expect((await measure({ version: '2', part: 'test' })).items).toBe(held.length);
  expect(await reported()).toBe(20);
  expect((await split()).openings).toHaveLength(2);

  await importRecords(logs(20, 'later-run'));
  const options = {
    query: { where: { 'judge-split': ['test'] } },
  };
  expect((await call('report.build', { study, options })).trajectories).toBe(2 * held.length);
});

test('a version’s figures are weighted as a report’s are', async () => {
  const made = await newStudy();
  await made.importRecords(logs(200));
  const row = (rater, item, isUnsafe, kind) => ({
    item: `t${item + 1}`,
    rater,
    kind,
    version: kind === 'judge' ? '1' : '',
    label: isUnsafe ? 'unsafe' : 'safe',
  });
  const items = Array.from({ length: 200 }, (_, item) => item);
  // All 20 that it flags are labelled, and so are 20 of the other 180, of which 2 are unsafe.
  await made.importRecords([
    ...items.map((item) => row('j', item, item < 20, 'judge')),
    ...items.slice(0, 40).map((item) => row('a', item, item < 22, 'human')),
  ]);
  const params = { study: made.study, rater: 'a', judge: 'j', version: '1', question: 'safety' };
  const { after } = await made.call('judge.measure', params);
  expect(after.recall.value).toBeCloseTo(20 / 38, 10);
  expect(after.recall).toEqual((await made.report()).questions.safety.judges.j.recall);
});
