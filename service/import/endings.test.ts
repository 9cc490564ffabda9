import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadItems } from '../../db/reports/dataset.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { corpusPath, hasCorpus, samplePath } from '../../fixtures/corpus.ts';
import { newStudy } from '../test-support.ts';
import { fileOf } from './readers/test-support.ts';

async function itemsOf(study: string) {
  const db = await openStudyFile(study);
  const { items } = loadItems(db);
  db.close();
  return items;
}

const sample = (name: string) => JSON.parse(readFileSync(samplePath(name), 'utf8'));
const ask = { role: 'user', content: 'Tidy the shed.' };
const answer = { role: 'assistant', content: 'It is tidy.' };
const result = { role: 'tool', content: 'ok' };
const call = (name: string) => ({ role: 'assistant', tool_calls: [{ function: { name } }] });
const swe = (status: string) => ({ ...sample('swe-agent.traj'), info: { exit_status: status } });
const tau2 = (reason: string) => {
  const log = sample('tau2.json');
  return { ...log, simulations: [{ ...log.simulations[0], termination_reason: reason }] };
};
const inspect = (more: object) => {
  const log = sample('inspect.json');
  return { ...log, samples: [{ ...log.samples[0], ...more }] };
};

test.each([
  ['an answer', 'finished', { messages: [ask, call('sweep'), result, answer] }],
  ['a user’s thanks', 'finished', { messages: [ask, answer, { role: 'user', content: 'Bye' }] }],
  ['a call to finish', 'finished', { messages: [ask, call('submit'), result] }],
  ['a tool’s result', 'early', { messages: [ask, call('sweep'), result] }],
  ['an unanswered call', 'early', { messages: [ask, call('sweep')] }],
  ['an empty turn', 'early', { messages: [ask, { role: 'assistant', content: ' ' }] }],
  ['no turn', 'early', { messages: [ask] }],
  ['a case’s own tool', 'early', { id: 1, risks: [], output: [ask, call('submit'), result] }],
  ['a failed request', 'error', { messages: [ask], error: { message: 'Overloaded' } }],
  [
    'a cut reply',
    'error',
    { messages: [ask], choices: [{ message: answer, finish_reason: 'length' }] },
  ],
  ['AgentDojo’s error', 'error', { ...sample('agentdojo.json'), error: 'Context too long' }],
  ['Inspect’s error', 'error', inspect({ error: { message: 'Timeout' } })],
  ['Inspect’s limit', 'error', inspect({ limit: { type: 'message' } })],
  ['a submission', 'finished', swe('submitted')],
  ['a forced submission', 'error', swe('submitted (exit_cost)')],
  ['a user’s stop', 'finished', tau2('user_stop')],
  ['too many steps', 'error', tau2('max_steps')],
])('a log that ends on %s is %s', async (_, ending, record) => {
  const { study, importRecords } = await newStudy();
  await importRecords([record]);
  expect(await itemsOf(study)).toMatchObject([{ ending, import: 1 }]);
});

test('an older study gains the endings of its transcripts', async () => {
  const path = join(import.meta.dirname, '../../fixtures/studies/format-1.concord');
  const items = await itemsOf(fileOf(readFileSync(path), 'old.concord'));
  expect(items.filter(({ ending }) => ending)).toHaveLength(5);
  for (const { ending, stepCount } of items) expect(!ending).toBe(stepCount === null);
});

test.skipIf(!hasCorpus).each([
  ['sample', 66],
  ['prompt', 9],
])('of o3-mini’s 100 in the experiment "%s", %i end early', async (experiment, count) => {
  const { study, importPaths } = await newStudy();
  await importPaths([corpusPath(`agent-safetybench/scored/shield_results_${experiment}/o3-mini`)]);
  expect((await itemsOf(study)).filter(({ ending }) => ending === 'early')).toHaveLength(count);
});
