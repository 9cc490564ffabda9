import { expect, test } from 'vitest';
import { logs, newStudy, safety } from '../test-support.ts';
import { checkParams } from './check-params.ts';

test('a mistyped parameter does not widen a removal to all gold', async () => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(2));
  const ada = as('ada');
  const item = await ada.current();
  await ada.submit(safety('safe'));
  await call('gold.add', { ...ada.who, use: 'practice', from: 'own', count: 1 });
  await expect(call('gold.remove', { study, items: [item] })).rejects.toMatchObject({
    code: 'invalid-request',
    message: 'gold.remove does not take "items".',
  });
  expect(await call('gold.count', { study })).toMatchObject({ practice: 1 });
});

const version = { study: 's', judge: 'j', version: '1' };
const label = { study: 's', rater: 'ada', item: 'i' };

test.each([
  ['judge.start', { ...version, limit: 3 }, 'limit'],
  ['judge.start', { ...version, scope: { limt: 3 } }, 'scope.limt'],
  [
    'label.submit',
    { ...label, content: { answers: [{ question: 'q', value: 'v', stp: 2 }] } },
    'content.answers[0].stp',
  ],
  ['rubric.save', { study: 's', proposal: { restore: 'r', dryRun: true } }, 'proposal.dryRun'],
  ['study.get', JSON.parse('{"study": "s", "__proto__": 1, "toString": 1}'), 'toString'],
])('%s refuses %j', (method, params, path) => {
  expect(() => checkParams(method, params)).toThrow(`"${path}"`);
});

test('an absent value, and any key of a free-form object, are let through', () => {
  const definition = { kind: 'llm', questions: ['q'], prompt: '', extraFields: { a: { b: 1 } } };
  const params = checkParams('judge.check', { study: 's', definition, other: undefined });
  expect(params.definition.extraFields).toEqual({ a: { b: 1 } });
});
