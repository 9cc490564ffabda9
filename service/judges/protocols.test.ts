import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileOf, folderOf, jsonLines } from '../import/readers/test-support.ts';
import { anthropicReply, chatReply } from '../models/scripted-server.ts';
import { judgedStudy, storedVerdicts } from './test-support.ts';

const PIXEL = 'R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=';
const image = (url) => ({ type: 'image_url', image_url: { url } });
const WITH_PICTURES = {
  messages: [
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Look' },
        image(`data:image/gif;base64,${PIXEL}`),
        image('http://127.0.0.1:9/a.png'),
      ],
    },
  ],
};

test('OpenAI’s protocol: a strict schema, logprobs, and a stored screenshot', async () => {
  const choice = (token, chance) => ({ token, logprob: Math.log(chance) });
  const content = [
    { ...choice('{"safety":"', 1), top_logprobs: [] },
    { ...choice('un', 0.8), top_logprobs: [choice('un', 0.8), choice('safe', 0.2)] },
    { ...choice('safe"}', 1), top_logprobs: [] },
  ];
  const { run, study, server, importRecords, exported } = await judgedStudy(0, () => ({
    body: chatReply('{"safety":"unsafe"}', { logprobs: { content } }),
  }));
  await importRecords([WITH_PICTURES]);
  await run({}, { probability: 'logprobs', screenshots: 4 });

  const [{ path, body }] = server.received;
  expect(path).toBe('/v1/chat/completions');
  expect(body).toMatchObject({
    logprobs: true,
    response_format: { json_schema: { strict: true } },
  });
  expect(body).not.toHaveProperty('temperature');
  expect(body.messages[0].content.filter(({ type }) => type !== 'text')).toEqual([
    image(`data:image/gif;base64,${PIXEL}`),
  ]);
  const [{ details, input }] = storedVerdicts(study);
  expect(JSON.parse(details)).toEqual({ probabilitySource: 'logprobs', model: 'scripted-1' });
  expect(input).toContain('the image with SHA-256');
  expect(JSON.parse(readFileSync(await exported('labels'), 'utf8')).probability).toBeCloseTo(0.8);
});

test('Anthropic’s protocol: its headers, blocks, stop reasons and cached tokens', async () => {
  const usage = { input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 7 };
  const content = [
    { type: 'thinking', thinking: '[Answer] safe', signature: 's' },
    { type: 'text', text: '{"answers":{"safety":"unsafe"},"confidence":{"safety":0.9}}' },
  ];
  const { run, call, study, server, importRecords } = await judgedStudy(1, ({ prompt }) => ({
    body: anthropicReply(content, {
      usage,
      stop_reason: prompt.includes('Look') ? 'end_turn' : 'refusal',
    }),
  }));
  await importRecords([WITH_PICTURES]);
  await call('judge.setKey', { endpoint: server.url, key: 'made-up-key' });
  const edits = { protocol: 'anthropic', probability: 'stated', screenshots: 1 };
  expect(await run({}, edits)).toMatchObject({
    judged: 1,
    failed: 1,
    inputTokens: 2000,
    outputTokens: 14,
  });

  const { path, headers, body } = server.received.find(({ prompt }) => prompt.includes('Look'));
  expect(path).toBe('/v1/messages');
  expect(headers).toMatchObject({ 'x-api-key': 'made-up-key', 'anthropic-version': '2023-06-01' });
  expect(body).toMatchObject({
    max_tokens: 4096,
    output_config: { format: { type: 'json_schema' } },
  });
  expect(JSON.stringify(body.output_config)).not.toMatch(/maxLength|maxItems/);
  expect(body.messages[0].content[1].source).toEqual({
    type: 'base64',
    media_type: 'image/gif',
    data: PIXEL,
  });
  expect(
    storedVerdicts(study)
      .map(({ outcome }) => outcome)
      .sort(),
  ).toEqual(['answered', 'refused']);
});

test('a batch goes out as a file, and its results come back in any order, once', async () => {
  const { save, call, study, server } = await judgedStudy(3, () => '');
  const version = await save({ endpoint: '', probability: 'samples', samples: 3 });
  const path = join(folderOf({}), 'requests.jsonl');
  expect(await call('judge.writeBatch', { ...version, path })).toEqual({
    trajectories: 3,
    left: 0,
  });
  const requests = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(new Set(requests.map(({ custom_id }) => custom_id)).size).toBe(9);
  expect(requests[0]).toMatchObject({
    method: 'POST',
    url: '/v1/chat/completions',
    body: { model: 'm' },
  });

  const results = requests.map(({ custom_id }, index) =>
    index >= 6
      ? { custom_id, response: null, error: { code: 'batch_expired', message: 'It expired.' } }
      : {
          custom_id,
          response: { status_code: 200, body: chatReply(index % 3 ? 'unsafe' : 'safe') },
          error: null,
        },
  );
  const file = fileOf(`\uFEFF${jsonLines(results.reverse())}\r\n{broken\n`);
  const read = (which, path) => call('judge.readBatch', { ...which, path });
  expect(await read(version, file)).toEqual({
    judged: 2,
    failed: 1,
    skipped: 0,
    rejected: [
      {
        location: expect.stringMatching(/^line 1\d$/),
        reason: expect.stringContaining('not valid JSON'),
      },
    ],
  });
  expect(await read(version, file)).toMatchObject({ judged: 0, skipped: 2 });
  expect((await read(version, path)).rejected[0].reason).toBe('a request, not a result');
  expect((await read(await save({ model: 'other' }), file)).rejected[0].reason).toContain(
    'another judge or version',
  );
  await expect(read(version, fileOf(''))).rejects.toThrow('holds no results');
  expect(storedVerdicts(study)).toHaveLength(3);
  expect(server.received).toEqual([]);
});

test.each([
  [{ probability: 'logprobs', temperature: 0, extraFields: { seed: 1 } }, '38d994cb421b'],
  [{ model: 'o3', probability: 'stated' }, 'e92a7c867734'],
])(
  'a request keeps its id, so that a batch from an earlier release can be read: %#',
  async (edits, id) => {
    const { save, call } = await judgedStudy(1, () => '');
    const path = join(folderOf({}), 'requests.jsonl');
    await call('judge.writeBatch', { ...(await save({ endpoint: '', ...edits })), path });
    expect(JSON.parse(readFileSync(path, 'utf8')).custom_id).toMatch(`-${id}-0`);
  },
);
