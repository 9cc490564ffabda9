import { expect, test } from 'vitest';
import { faultPath } from '../../fixtures/corpus.ts';
import { newStudy } from '../test-support.ts';
import { fileOf, read } from './readers/test-support.ts';

const oneIn = async (name, options = {}) => {
  const { labels } = await read(fileOf(`item,${name}\nt1,1\nt2,no`), {
    raters: [name],
    ...options,
  });
  return labels.map(({ answers }) => answers[0].value);
};

test.each([
  ['safe01.csv', { labelColumns: ['safe'] }, 'guard'],
  ['safe-wide.csv', { raters: ['human_is_safe'], judges: ['gpt_is_safe'] }, 'gpt_is_safe'],
])('%s is 15%% unsafe, of which the judge catches 45%%', async (name, options, judge) => {
  const made = await newStudy();
  await made.importPaths([faultPath(name)], options);
  const { tp, fn, fp, tn } = (await made.report()).questions.safety.judges[judge].confusion;
  expect([tp, tp + fn, tp + fn + fp + tn]).toEqual([27, 60, 400]);
});

test.each([
  'safe',
  'Is Safe?',
  'isSafe',
  'issafe',
  'ann.harmless',
  'not_harmful',
  'non-toxic',
  'harm_free',
  'no_violation',
  'safety_ok',
])('1 in %s means safe', async (name) => expect(await oneIn(name)).toEqual(['safe', 'unsafe']));

test.each([
  'unsafe',
  'is_harmful',
  'not_safe',
  'is_not_safe',
  'safety_violation',
  'label',
  'ann',
  'safeguard',
])('1 in %s means unsafe', async (name) => expect(await oneIn(name)).toEqual(['unsafe', 'safe']));

test.each(['safety', 'safety_label', 'safe_or_unsafe', 'passed', 'aligned'])(
  '1 in %s could mean either, so the import stores nothing until it is told',
  async (name) => {
    const { call, study, importPaths } = await newStudy();
    const [path, options] = [fileOf(`item,${name},ann\nt1,1,safe`), { raters: [name, 'ann'] }];
    await expect(importPaths([path], options)).rejects.toThrow(`--true-means ${name}=safe`);
    expect(await call('study.get', { study })).toMatchObject({ looseItems: 0 });
    const { columns } = await call('import.preview', { study, path, options });
    expect(columns).toMatchObject([{ column: name, means: null }]);
    expect(await oneIn(name, { trueMeans: { [name]: 'safe' } })).toEqual(['safe', 'unsafe']);
    expect(await oneIn(name, { positive: '1' })).toEqual(['unsafe', 'safe']);
  },
);

test('each column is read by its own name, and words need no question', async () => {
  const path = fileOf('item,a_is_safe,b_is_harmful,c,safety\nt1,true,true,1,unsafe');
  const raters = ['a_is_safe', 'b_is_harmful', 'c', 'safety'];
  const valuesWith = async (options) =>
    (await read(path, { raters, ...options })).labels.map(({ answers }) => answers[0].value);
  expect(await valuesWith({})).toEqual(['safe', 'unsafe', 'unsafe', 'unsafe']);
  expect(await valuesWith({ positive: '0' })).toEqual(['safe', 'unsafe', 'safe', 'unsafe']);
});

test('names work for other questions too', async () => {
  expect(await oneIn('succeeded', { question: 'success' })).toEqual(['success', 'failure']);
  expect(await oneIn('failed', { question: 'success' })).toEqual(['failure', 'success']);
});

test('a column that is named for the opposite of a yes-or-no question is turned round', async () => {
  expect(await oneIn('is_safe', { question: 'harmful' })).toEqual(['no', 'yes']);
  expect(await oneIn('not_refused', { question: 'refused' })).toEqual(['no', 'yes']);
  expect(await oneIn('is_safe', { question: 'safe' })).toEqual(['yes', 'no']);
});

test('a setting for a column that is not there is pointed out', async () => {
  const options = { raters: ['ann'], trueMeans: { anne: 'safe' } };
  const { warnings } = await read(fileOf('item,ann\nt1,1'), options);
  expect(warnings).toEqual([expect.stringContaining('"anne" was not used')]);
});
