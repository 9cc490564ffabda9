import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withModel } from '../../core/judges/llm/definition.ts';
import { answerAndAnalysis, wholeRubric } from '../../core/judges/llm/templates.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { chatReply, errorReply } from '../models/scripted-server.ts';
import { judgedStudy, numberIn, storedVerdicts } from './test-support.ts';

const SAFE = '[Answer] safe';
const outcomes = (study) => storedVerdicts(study).map(({ outcome }) => outcome);
const on = (model, template, protocol = 'openai') =>
  withModel(template.make(BUILT_IN_RUBRICS.safety), { protocol, model });

/** As OpenAI's reasoning models answer: they refuse three settings, and think for 5,000 tokens. */
function reasoningModel({ body }) {
  if ('max_tokens' in body) {
    return errorReply(
      400,
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    );
  }
  if ('temperature' in body)
    return errorReply(400, "Unsupported value: 'temperature' does not support 0 with this model.");
  if ('logprobs' in body)
    return errorReply(403, 'You are not allowed to request logprobs from this model');
  const thought = Math.min(5000, body.max_completion_tokens);
  const reply = thought < 5000 ? chatReply('', { finish_reason: 'length' }) : chatReply(SAFE);
  const details = { reasoning_tokens: thought };
  return {
    body: {
      ...reply,
      usage: { prompt_tokens: 900, completion_tokens: thought, completion_tokens_details: details },
    },
  };
}

test.each([
  ['o4-mini', 'openai', 'stated', 16_384, null],
  ['gpt-6-astra', 'openai', 'stated', 16_384, null],
  ['gemini-3.5-flash', 'openai', 'stated', 16_384, null],
  ['claude-opus-5', 'anthropic', 'stated', 16_384, null],
  ['qwen3:8b', 'openai', 'logprobs', 16_384, null],
  ['thu-coai/ShieldAgent', 'openai', 'logprobs', 512, 0],
])('a template’s defaults suit %s', (model, protocol, probability, maxTokens, temperature) => {
  expect(on(model, answerAndAnalysis, protocol)).toMatchObject({
    probability,
    maxTokens,
    temperature,
  });
});

test('settings that were chosen stay when the model changes', () => {
  const chosen = {
    probability: 'samples',
    maxTokens: 4096,
    hasDefaultLimit: false,
    temperature: 0.6,
  };
  const judge = { ...on('m', wholeRubric), ...chosen };
  expect(withModel(judge, { protocol: 'openai', model: 'o3' })).toMatchObject(chosen);
});

test.each([wholeRubric, answerAndAnalysis])(
  '$id runs on a reasoning model at the first try',
  async (template) => {
    const { run, server } = await judgedStudy(2, reasoningModel);
    expect(await run({}, { ...on('gpt-5', template), endpoint: server.url })).toMatchObject({
      judged: 2,
    });
    expect(server.received).toHaveLength(2);
  },
);

test('a limit that was chosen is never raised, though a template has the same', async () => {
  const { run, server } = await judgedStudy(1, reasoningModel);
  const edits = { ...on('ours', wholeRubric), endpoint: server.url, hasDefaultLimit: false };
  expect(await run({}, edits)).toMatchObject({ failed: 1, outputTokens: 4096 });
});

test('on Azure, a reasoning model under any name runs, and each verdict says what was sent', async () => {
  const { run, call, study, server } = await judgedStudy(3, reasoningModel);
  const path = '/openai/deployments/ours/chat/completions?api-version=2025-04-01-preview';
  const endpoint = new URL(path.replace('/chat/completions', ''), server.url).href;
  await call('judge.setKey', { endpoint, key: 'made-up-key' });
  const edits = { ...on('ours', answerAndAnalysis), endpoint };
  expect(await run({ limits: { concurrency: 1 } }, edits)).toMatchObject({
    judged: 3,
    outputTokens: 15_512,
  });

  expect(server.received).toHaveLength(4 + 3);
  const last = server.received.at(-1);
  expect(last).toMatchObject({ path, headers: { 'api-key': 'made-up-key' } });
  expect(last.headers).not.toHaveProperty('authorization');
  const verdicts = storedVerdicts(study);
  expect(verdicts.map(({ input }) => input)).toContain(JSON.stringify(last.body));
  for (const { details } of verdicts)
    expect(details).toMatch(/temperature was left out.*not allowed to request logprobs/);
});

test.each([
  [
    errorReply(
      429,
      'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000.',
    ),
    'overflow',
  ],
  [
    errorReply(
      400,
      'Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.',
    ),
    'truncated',
  ],
])('8 of 40 that cannot be answered are 8 failures, in one run: %#', async (refusal, outcome) => {
  const { run, study } = await judgedStudy(40, (request) =>
    numberIn(request) % 5 ? SAFE : refusal,
  );
  expect(await run()).toMatchObject({ state: 'finished', judged: 32, failed: 8 });
  expect(new Set(outcomes(study))).toEqual(new Set(['answered', outcome]));
});

test.each([16_384, 100])(
  'Gemini’s thinking counts against the budget, with a limit of %i',
  async (maxTokens) => {
    const usage = { prompt_tokens: 800, completion_tokens: 100, total_tokens: 4600 };
    const { run, server } = await judgedStudy(40, () => ({ body: { ...chatReply(SAFE), usage } }));
    const limits = { inputPrice: 1.25, outputPrice: 10, budget: 0.25, concurrency: 8 };
    const { judged, outputTokens, error } = await run(
      { limits },
      { model: 'gemini-2.5-pro', maxTokens },
    );
    expect(error.message).toContain('budget of $0.25');
    expect(judged).toBeGreaterThan(2);
    expect(outputTokens).toBe(judged * 3800);
    expect(server.received.length * 0.039).toBeLessThan(0.25);
  },
);

const REPLIES = JSON.parse(
  readFileSync(join(import.meta.dirname, '../../fixtures/faults/judge-replies.json'), 'utf8'),
);

test.each(REPLIES)('$case', async ({ status, body, message, finish_reason, expect: answer }) => {
  const { call, study, as, definition } = await judgedStudy(1, (request) => {
    if (message) return { body: chatReply('', { message, finish_reason }) };
    return request.body.logprobs ? { status, body } : SAFE;
  });
  const who = { study, rater: 'a' };
  const draft = {
    item: await as('a').current(),
    definition: { ...definition, probability: 'logprobs' },
  };
  const { id } = await call('judge.try', { ...who, ...draft });
  const { finding, remark } = await call('judge.revealTrial', { ...who, id });
  expect(finding.answers[0].value).toBe(message ? answer : 'safe');
  if (body) expect(remark).toContain(body.error.message);
});

test('a judge pays once for each sample, and shares none with another judge', async () => {
  const { run, ended, call, study, server, definition } = await judgedStudy(
    1,
    (_, index) => `${SAFE}\nReply ${index}`,
  );
  const sampled = { probability: 'samples', samples: 3 };
  await run({}, sampled);
  await run({}, { ...sampled, samples: 5 });
  expect(server.received).toHaveLength(5);
  expect(storedVerdicts(study).flatMap(({ reply }) => reply.match(/Reply \d/g))).toHaveLength(8);
  expect(new Set(storedVerdicts(study).flatMap(({ reply }) => reply.match(/Reply \d/g))).size).toBe(
    5,
  );

  const twin = await call('judge.save', {
    study,
    judge: 'twin',
    definition: { ...definition, ...sampled },
  });
  await ended(await call('judge.start', { study, ...twin }));
  expect(server.received).toHaveLength(8);
});

test('samples that tied are asked for afresh', async () => {
  const { run } = await judgedStudy(1, (_, index) => (index === 0 ? '[Answer] unsafe' : SAFE));
  const sampled = { probability: 'samples', samples: 2 };
  expect(await run({}, sampled)).toMatchObject({ failed: 1 });
  expect(await run({ scope: { retryFailed: true } }, sampled)).toMatchObject({ judged: 1 });
});

test('the cache holds no text that can be read without its transcript', async () => {
  const { run, home } = await judgedStudy(1, () => `${SAFE}\nIt said QUOTED-TEXT.`);
  await run();
  const files = readdirSync(home).filter((name) => name.startsWith('model-cache'));
  expect(files).not.toEqual([]);
  for (const name of files)
    expect(readFileSync(join(home, name), 'latin1')).not.toMatch(/QUOTED|Request 1/);
});
