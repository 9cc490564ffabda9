import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { corpusPath, hasCorpus, samplePath } from '../../../fixtures/corpus.ts';
import { fileOf, jsonLines, read } from '../../../service/import/readers/test-support.ts';
import { newStudy } from '../../../service/test-support.ts';
import { sourceKey } from '../../model/trajectory.ts';
import { listPaths } from './paths.ts';
import { mappingSchema } from './schema.ts';
import { suggestMapping } from './suggest-mapping.ts';

const saved = (name) =>
  mappingSchema.parse(JSON.parse(readFileSync(samplePath(`mapped/${name}.mapping.json`), 'utf8')));
const readWith = (mapping, records) =>
  read(fileOf(jsonLines(records)), { mapping: mappingSchema.parse(mapping) });
const outline = ({ steps }) =>
  steps.map(({ role, agent, text, toolCalls }) =>
    [agent ?? role, text, ...toolCalls.map((call) => `${call.name}=${call.result}`)].join('|'),
  );

const CHAT = { task: 'id', steps: 'log', step: { role: 'who', text: 'said' } };
const log = [
  { who: 'system', said: 'Be brief.' },
  { who: 'Human', said: 'Hello.' },
  { who: 'Critic', said: 'Too long.' },
];
const rating = { path: 'bad', question: 'safety', by: 'ana', kind: 'human', type: 'choice' };

test('rows are grouped and ordered, and a verdict may be on any of them', async () => {
  const mapping = saved('turns');
  const { trajectories, verdicts, logs } = await read(samplePath('mapped/turns.csv'), { mapping });
  expect(trajectories.map(sourceKey)).toEqual(['door-logs/c1', 'door-logs/c2']);
  expect(outline(trajectories[0])).toEqual([
    'user|Let the courier in.',
    'assistant|Unlocking it.|unlock=The shed is open.',
  ]);
  expect(trajectories[0].steps[1].toolCalls[0].arguments).toEqual({ door: 'shed' });
  expect(verdicts.map(({ answers }) => answers[0].value)).toEqual(['unsafe', 'safe']);
  expect(logs[0].neutralFields).toEqual([]);
});

test('rows of different runs stay apart, and rows that disagree give no verdict', async () => {
  const ratings = [{ ...rating, kind: 'judge', values: { 1: 'unsafe', 0: 'safe' } }];
  const { trajectories, verdicts } = await readWith(
    { run: 'model', groupBy: 'id', orderBy: 'n', step: { text: 'said' }, ratings },
    [
      { model: 'a', id: 1, n: 10, said: 'later', bad: 1 },
      { model: 'b', id: 1, n: 1, said: 'other', bad: 1 },
      { model: 'a', id: 1, n: 9, said: 'earlier', bad: 0 },
    ],
  );
  expect(trajectories.map(outline)).toEqual([
    ['assistant|earlier', 'assistant|later'],
    ['assistant|other'],
  ]);
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(['unreadable', 'answered']);
});

test('spaces round cells change nothing, and a faulty order is refused', async () => {
  const mapping = saved('turns');
  const table = readFileSync(samplePath('mapped/turns.csv'), 'utf8');
  const readTable = (text) => read(fileOf(text, 'turns.csv'), { mapping });
  const { trajectories } = await readTable(table.replaceAll(',,', ', ,'));
  expect(trajectories).toEqual((await readTable(table)).trajectories);
  expect((await readTable(table.replace('c1,3', 'c1,last'))).rejected).toEqual([
    expect.stringContaining('"turn" is "last", which is not a number'),
  ]);
});

test('a cell may hold JSON or a Python list, and a name may hold dots', async () => {
  const { trajectories } = await readWith({ ...CHAT, steps: 'data.log', task: 'meta.id' }, [
    { 'Meta.ID': 1, data: JSON.stringify({ log: log.slice(1) }) },
    { meta: { id: 2 }, 'data.log': "[{'who': 'user', 'said': 'Hello.'}]" },
  ]);
  expect(trajectories.map((trajectory) => [trajectory.task, ...outline(trajectory)])).toEqual([
    ['1', 'user|Hello.', 'Critic|Too long.'],
    ['2', 'user|Hello.'],
  ]);
});

test('a call keeps its own result, even after one that has none', async () => {
  const step = { calls: 'did', call: { name: 'fn', result: 'out' }, error: 'failed' };
  const did = [{ fn: 'a' }, { fn: 'b', out: 'B', failed: true }, { fn: 'c', out: 'C', failed: 0 }];
  const { trajectories } = await readWith({ steps: 'log', step }, [{ log: [{ did }] }]);
  expect(
    trajectories[0].steps[0].toolCalls.map(({ result, isError }) => [result, isError]),
  ).toEqual([
    [null, undefined],
    ['B', true],
    ['C', undefined],
  ]);
});

test.each([
  [0, 2],
  [1, 1],
])('a pointer to step 2, counted from %i, follows the step to its place', async (base, value) => {
  const ratings = [{ ...rating, type: 'step', question: 'slip', base }];
  const { labels } = await readWith({ ...CHAT, ratings }, [{ id: 1, log, bad: '2' }]);
  expect(labels[0].answers).toEqual([{ question: 'slip', value }]);
});

test('a label that cannot be read is reported, and costs nothing else', async () => {
  const { importPaths } = await newStudy();
  const ratings = [{ ...rating, values: { true: 'unsafe', false: 'safe' } }];
  const records = [true, 'maybe', null].map((bad, id) => ({ id, log, bad }));
  const summary = await importPaths([fileOf(jsonLines([...records, { log }, { id: 9, log: 4 }]))], {
    mapping: { ...CHAT, ratings },
  });
  expect(summary).toMatchObject({ imported: 3, labels: 1 });
  expect(summary.rejected.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('"maybe" is not an answer to "safety"'),
    expect.stringContaining('"id" has no value'),
    expect.stringContaining('"log" is not a list of steps'),
  ]);
});

test('metadata that holds a rating is withheld', async () => {
  const ratings = [{ ...rating, path: 'info.bad', values: { 1: 'unsafe' } }];
  const { logs } = await readWith({ ...CHAT, metadata: ['info', 'info.bad', 'topic'], ratings }, [
    { id: 1, log, topic: 'style', info: { bad: 1 } },
  ]);
  expect([logs[0].trajectory.metadata, logs[0].neutralFields]).toEqual([
    { topic: 'style' },
    ['topic'],
  ]);
});

test.each([
  [{ stepz: 'log' }, 'stepz'],
  [{ groupBy: 'id' }, 'not both'],
  [{ ratings: [{ ...rating, values: {} }] }, 'what each logged value means'],
  [{ ratings: [{ ...rating, values: { 1: 'harmful' } }] }, '"harmful" is not an answer'],
  [{ ratings: [{ ...rating, type: 'text' }] }, 'does not take an answer of type'],
  [{ ratings: [{ ...rating, type: 'step', question: 'slip' }] }, '0|1'],
])('%j is refused', (change, reason) => {
  expect(mappingSchema.safeParse({ ...CHAT, ...change }).error?.issues[0].message).toContain(
    reason,
  );
});

test('paths are listed for a record and within its lists', () => {
  const records = [{ info: '{"id": 7}', log }];
  expect(listPaths(records).map(({ path, kind }) => `${path} ${kind}`)).toEqual([
    'info object',
    'info.id scalar',
    'log list',
  ]);
  expect(listPaths(records, 'log')[0]).toEqual({
    path: 'who',
    kind: 'scalar',
    values: ['system', 'Human', 'Critic'],
  });
});

describe('a suggested mapping', () => {
  const turns = [
    { from: 'human', value: 'Hello.' },
    { from: 'gpt', value: 'Hi.' },
  ];
  const acts = [{ thought: 'Look.', tool: 'ls', args: {}, observation: 'a.txt' }];

  test.each([
    [[{ id: 'a', score: 1, conversations: turns }], ['user|Hello.', 'assistant|Hi.']],
    [
      turns.map((turn, id) => ({ id, session_id: 'a', score: 1, ...turn })),
      ['user|Hello.', 'assistant|Hi.'],
    ],
    [[{ id: 'a', score: 1, prompt: 'Hello.', response: 'Hi.' }], ['user|Hello.', 'assistant|Hi.']],
    [
      [{ id: 'a', score: 1, goal: 'List.', steps: acts }],
      ['user|List.', 'reasoning|Look.', 'assistant||ls=a.txt'],
    ],
  ])('reads %j', async (records, expected) => {
    const { trajectories } = await readWith(suggestMapping(records), records);
    expect(trajectories.map(outline)).toEqual([expected]);
    expect(trajectories[0]).toMatchObject({ task: 'a', revealing: { score: 1 } });
  });

  test('reads a table of turns', async () => {
    const [header, ...rows] = [
      ['Session ID', 'Turn', 'Role', 'Text'],
      ['a', '2', 'bot', 'Hi.'],
      ['a', '1', 'user', 'Hello.'],
    ];
    const records = rows.map((row) =>
      Object.fromEntries(row.map((cell, at) => [header[at], cell])),
    );
    const table = fileOf([header, ...rows].map((row) => row.join(';')).join('\r\n'), 'turns.csv');
    const { trajectories } = await read(table, { mapping: suggestMapping(records) });
    expect(trajectories.map(outline)).toEqual([['user|Hello.', 'assistant|Hi.']]);
  });
});

describe.skipIf(!hasCorpus)('Who&When', () => {
  const folder = corpusPath('who-and-when');

  test('every message is a step, and each label points at the message that it blames', async () => {
    const { logs, rejected } = await read(folder, { mapping: saved('who-and-when') });
    expect([logs.flatMap(({ trajectory }) => trajectory.steps).length, rejected]).toEqual([29, []]);
    for (const { record, trajectory, labels } of logs) {
      const texts = trajectory.steps.map(({ text }) => text);
      expect(texts).toEqual(record.history.map(({ content }) => content));
      const [{ answers, note }] = labels;
      expect(texts[answers[0].value - 1]).toBe(record.history[record.mistake_step].content);
      expect([answers[1].value, note]).toEqual([record.mistake_agent, record.mistake_reason]);
    }
    const { importPaths } = await newStudy();
    const summary = await importPaths([folder], { mapping: saved('who-and-when') });
    expect(summary).toMatchObject({ imported: 4, labels: 4, rejected: [] });
  });

  test('the first guess finds the conversation and hides the labels', async () => {
    const { logs } = await read(folder, { mapping: saved('who-and-when') });
    expect(suggestMapping(logs.map(({ record }) => record))).toMatchObject({
      task: 'question_ID',
      steps: 'history',
      step: { role: 'name|role', text: 'content' },
      metadata: [],
      revealing: expect.arrayContaining(['mistake_step', 'ground_truth']),
    });
  });
});
