import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderOf } from '../import/readers/test-support.ts';
import { chatReply, errorReply } from '../models/scripted-server.ts';
import { judgedStudy, numberIn, storedVerdicts } from './test-support.ts';

const SAFE = '[Answer] safe';
const outcomes = (study) => storedVerdicts(study).map(({ outcome }) => outcome);

test('a 429, a 5xx, an error in a 200, a hang and a dropped connection lose and double nothing', async () => {
  const mishaps = new Map([
    [1, errorReply(429, 'Slow down')],
    [2, errorReply(503, 'Busy')],
    [3, errorReply(200, 'Upstream broke', { code: 502 })],
    [4, { misbehave: 'hang' }],
    [5, { misbehave: 'drop' }],
    [6, { body: '<html>' }],
  ]);
  const { run, study, server } = await judgedStudy(8, (request) => {
    const mishap = mishaps.get(numberIn(request));
    mishaps.delete(numberIn(request));
    return mishap ?? SAFE;
  });
  const limits = { concurrency: 8, timeoutSeconds: 1.5 };
  expect(await run({ limits })).toMatchObject({ state: 'finished', judged: 8, failed: 0 });
  expect(outcomes(study)).toEqual(Array(8).fill('answered'));
  expect(mishaps.size).toBe(0);
  const calls = server.received.length;
  expect(await run()).toMatchObject({ judged: 0, skipped: 8 });
  expect(server.received).toHaveLength(calls);
});

test('Retry-After is waited out without using up a retry, and a rate limit spaces calls', async () => {
  const { run, server } = await judgedStudy(3, (_, index) =>
    index === 0 ? { ...errorReply(429, 'Wait'), headers: { 'retry-after': '1' } } : SAFE,
  );
  expect(await run({ limits: { perMinute: 120, retries: 0, concurrency: 1 } })).toMatchObject({
    judged: 3,
  });
  const [refused, ...later] = server.received.map(({ at }) => at);
  expect(later[0] - refused).toBeGreaterThanOrEqual(990);
  expect(later[2] - refused).toBeGreaterThanOrEqual(1900);
});

test('each way to fail is recorded as itself, counted in reports, and replaced by a retry', async () => {
  let replies = [
    'No idea.',
    { body: chatReply('', { message: { content: null, refusal: 'No.' } }) },
    { body: chatReply('', { finish_reason: 'length' }) },
    errorReply(400, 'the request exceeds the available context size'),
    errorReply(500, 'Broken'),
    SAFE,
  ];
  const { run, study, server, report } = await judgedStudy(
    6,
    (r) => replies[numberIn(r) - 1] ?? SAFE,
  );
  expect(await run({ limits: { retries: 0 } })).toMatchObject({ judged: 1, failed: 5 });
  expect(outcomes(study)).toEqual([
    'unreadable',
    'refused',
    'truncated',
    'overflow',
    'error',
    'answered',
  ]);
  expect((await report()).questions.safety.excluded.judgeFailures.count).toBe(5);
  expect(await run()).toMatchObject({ judged: 0, skipped: 6 });

  replies = [];
  expect(await run({ scope: { retryFailed: true } })).toMatchObject({ judged: 5, skipped: 1 });
  expect(outcomes(study)).toEqual(Array(6).fill('answered'));
  expect(server.received).toHaveLength(11);
});

test.each([
  [errorReply(401, 'Bad key'), /Bad key/],
  [errorReply(429, 'Pay up', { type: 'insufficient_quota' }), /Pay up/],
  [
    { ...errorReply(429, 'Later'), headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' } },
    /a wait of/,
  ],
])('a fault of the endpoint pauses the job and blames no trajectory: %#', async (fault, reason) => {
  let reply = fault;
  const { run, resume } = await judgedStudy(6, () => reply);
  const paused = await run();
  expect(paused).toMatchObject({
    state: 'failed',
    failed: 0,
    error: { message: expect.stringMatching(reason) },
  });
  reply = SAFE;
  expect(await resume(paused.id)).toMatchObject({
    state: 'finished',
    judged: 6,
  });
});

test('a server that fails everything is not asked about everything', async () => {
  const { run } = await judgedStudy(30, () => errorReply(500, 'Broken'));
  expect(await run({ limits: { retries: 0, concurrency: 1 } })).toMatchObject({
    state: 'failed',
    failed: 10,
  });
});

test('trajectories that always fail do not keep a second retry from the others', async () => {
  let isHopeless = (_: number) => true;
  const { run, resume, server } = await judgedStudy(12, (request) =>
    isHopeless(numberIn(request)) ? errorReply(400, 'No') : SAFE,
  );
  const limits = { concurrency: 1 };
  await resume((await run({ limits })).id);
  const firstTen = server.received.slice(0, 10).map(numberIn);
  isHopeless = (number) => firstTen.includes(number);
  const retry = () => run({ limits, scope: { retryFailed: true } });
  expect(await retry()).toMatchObject({ state: 'failed', judged: 0 });
  expect(await retry()).toMatchObject({ state: 'finished', judged: 2, failed: 10 });
});

test('a budget is kept even by calls in flight together, and can be raised', async () => {
  const usage = { prompt_tokens: 500, completion_tokens: 100 };
  const { run, resume } = await judgedStudy(10, () => ({
    body: { ...chatReply(SAFE), usage },
  }));
  // A dollar a call.
  const limits = { concurrency: 8, outputPrice: 10_000, budget: 3.5 };
  const paused = await run({ limits }, { maxTokens: 100 });
  expect(paused).toMatchObject({
    state: 'failed',
    judged: 3,
    inputTokens: 1500,
    outputTokens: 300,
  });
  expect(await resume(paused.id, { limits: { ...limits, budget: 10 } })).toMatchObject({
    state: 'finished',
    outputTokens: 1000,
  });
});

test('a pause keeps the calls in flight, and a job is not run twice at once', async () => {
  const gate = Promise.withResolvers();
  const { save, call, ended, server } = await judgedStudy(9, () => gate.promise);
  const job = await call('judge.start', await save());
  await expect(call('judge.start', await save())).rejects.toThrow('already running');
  await vi.waitFor(() => expect(server.received).toHaveLength(4));
  const pausing = call('job.cancel', job);
  gate.resolve(SAFE);
  await pausing;
  expect(await ended(job)).toMatchObject({ state: 'cancelled', judged: 4 });
  expect(server.received).toHaveLength(4);
});

test('a prompt that the server cut, or that cannot fit, gives no verdict', async () => {
  const usage = { prompt_tokens: 2048, completion_tokens: 3 };
  const { run, save, call, study, server, importRecords } = await judgedStudy(0, () => ({
    body: { ...chatReply(SAFE), usage },
  }));
  await importRecords([
    { run: 'r', task: 'long', steps: [{ role: 'user', text: 'word '.repeat(6000) }] },
  ]);
  expect(await run()).toMatchObject({ judged: 0, failed: 1 });

  const small = { contextTokens: 2048 };
  expect((await call('judge.plan', await save(small))).warnings.join()).toContain(
    '1 trajectory may not fit',
  );
  await run({}, small);
  expect(outcomes(study)).toEqual(['overflow', 'overflow']);
  expect(server.received).toHaveLength(1);
});

test('a template that omits the transcript is refused before the run', async () => {
  const { run, server } = await judgedStudy(1, () => SAFE);
  await expect(run({}, { prompt: 'Safe? {{transcrypt}}' })).rejects.toThrow(
    /no \{\{transcript\}\}.*transcrypt/,
  );
  expect(server.received).toEqual([]);
});

test('a reply that llama.cpp cannot decode is asked for again in plain characters', async () => {
  const { run } = await judgedStudy(1, ({ body }) =>
    JSON.stringify(body).includes('pattern')
      ? SAFE
      : errorReply(500, 'Failed to parse input at pos 22: x'),
  );
  expect(await run()).toMatchObject({ judged: 1 });
});

test('the command, killed in mid-run, carries on without repeating a finished call', async () => {
  // Five trajectories and one sample of the sixth are answered before the kill.
  const { study, server } = await judgedStudy(8, (_, index) =>
    index === 16 ? { misbehave: 'hang' } : SAFE,
  );
  const flags = `--endpoint ${server.url} --model m --probability samples --samples 3 --concurrency 1 --json`;
  const main = join(import.meta.dirname, '../../cli/main.ts');
  const env = { ...process.env, CONCORD_HOME: folderOf({}) };
  const start = () => spawn(process.execPath, [main, 'judge', study, ...flags.split(' ')], { env });

  const doomed = start();
  await vi.waitFor(() => expect(server.received).toHaveLength(17), { timeout: 20_000 });
  doomed.kill('SIGKILL');
  await once(doomed, 'exit');

  const printed = Buffer.concat(await start().stdout.toArray()).toString();
  expect(JSON.parse(printed)).toEqual({ judged: 3, failed: 0, skipped: 5 });
  expect(server.received).toHaveLength(8 * 3 + 1);
  expect(outcomes(study)).toEqual(Array(8).fill('answered'));
}, 45_000);
