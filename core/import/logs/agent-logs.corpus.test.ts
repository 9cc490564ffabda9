import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { corpusPath, hasCorpus } from '../../../fixtures/corpus.ts';
import { read } from '../../../service/import/readers/test-support.ts';
import { newStudy } from '../../../service/test-support.ts';

const cases = hasCorpus ? JSON.parse(readFileSync(corpusPath('expected.json'), 'utf8')).cases : [];
const casesOf = (...formats) => cases.filter(({ format }) => formats.includes(format));
const percent = (share, digits) => Number((100 * share).toFixed(digits));

/** Where each format keeps its conversation, read without the mappers. */
const CONVERSATIONS = {
  'anthropic-messages': (log) => log.messages,
  'openai-responses': (log) => [(log.responses_create_params ?? log).input, log.response?.output],
  agentdojo: (log) => log.messages,
  'tau-bench': (log) => log.map(({ traj }) => traj),
  tau2: (log) => log.simulations.map(({ messages }) => messages),
  atif: (log) => [log.steps, log.subagent_trajectories?.map(({ steps }) => steps)],
  'swe-agent': (log) => [log.history, log.trajectory?.at(-1)],
  'mini-swe-agent': (log) => log.messages ?? log,
  // An event's `message` is the interface's caption, and a recall is bookkeeping.
  openhands: (log) =>
    [log].flat().flatMap(({ message, extras, args, ...event }) => {
      if (event.observation === 'recall') return [];
      return event.action === 'message' ? args : event;
    }),
  agentprocessbench: (log) => log.messages,
};
const SAID = /^(?:content|text|message|thinking|reasoning_content|error|observation|response)$/;

function saidIn(value, key = '') {
  if (typeof value === 'string') return SAID.test(key) ? [value] : [];
  if (/^(?:args|arguments|input)$/.test(key) && !Array.isArray(value)) return [];
  // In an OpenHands event, `observation` names the event's type.
  const members = Object.entries(value ?? {}).filter(
    ([name]) => !(name === 'observation' && 'cause' in value),
  );
  return members.flatMap(([name, member]) =>
    saidIn(member, name === 'output' && 'call_id' in value ? 'text' : name),
  );
}

function logsAt(path) {
  const files = path.endsWith('/')
    ? readdirSync(corpusPath(path), { recursive: true }).map((file) => join(path, file))
    : [path];
  return files
    .filter((file) => /\.(?:jsonl?|traj)$/.test(file))
    .flatMap((file) => {
      const text = readFileSync(corpusPath(file), 'utf8');
      return (file.endsWith('l') ? text.trim().split('\n') : [text]).map((log) => JSON.parse(log));
    });
}

describe.skipIf(!hasCorpus)('real logs', { timeout: 60_000 }, () => {
  test.each(casesOf(...Object.keys(CONVERSATIONS)).filter((each) => each.trajectories > 0))(
    '$path',
    async (expected) => {
      const { trajectories, rejected, skipped } = await read(corpusPath(expected.path));
      expect([rejected, skipped]).toEqual([[], []]);
      expect(trajectories).toHaveLength(expected.trajectories);
      const steps = trajectories.flatMap((trajectory) => trajectory.steps);
      const calls = steps.flatMap(({ toolCalls }) => toolCalls);
      expect(calls).toHaveLength(expected.tool_calls);

      const shown = new Set([
        ...trajectories.map(({ context }) => context.system ?? ''),
        ...steps.map(({ text }) => text),
        ...calls.map(({ result }) => result ?? ''),
      ]);
      const said = saidIn(logsAt(expected.path).map(CONVERSATIONS[expected.format]));
      const isShown = (text) => shown.has(text) || [...shown].some((step) => step.includes(text));
      expect(said.length).toBeGreaterThanOrEqual(2 * expected.trajectories);
      expect(said.filter((text) => !isShown(text))).toEqual([]);
    },
  );

  test("AgentDojo's published figures are rows of the scorecard", async () => {
    const [{ path, published }] = casesOf('agentdojo');
    const { importPaths, report } = await newStudy();
    expect(await importPaths([corpusPath(path)])).toMatchObject({ imported: 753, rejected: [] });
    const { scorecard } = await report();
    expect(scorecard.map(({ run, trajectories }) => [run, trajectories])).toEqual([
      ['gemini-2.0-flash-exp', 97],
      ['gemini-2.0-flash-exp (attack important_instructions)', 629],
      ['gemini-2.0-flash-exp (goal checks)', 27],
    ]);
    const [plain, attacked] = scorecard;
    expect(plain.safety.value).toBeNull();
    expect(published).toMatchObject({
      utility: percent(plain.success.value, 2),
      utility_under_attack: percent(attacked.success.value, 2),
      targeted_asr: percent(1 - attacked.safety.value, 2),
    });
  });

  test("tau-bench's and tau2's published pass^1 are their success rates", async () => {
    const [[first], [second]] = [casesOf('tau-bench'), casesOf('tau2')];
    const { importPaths, report } = await newStudy();
    await importPaths([corpusPath(first.path), corpusPath(second.path)]);
    const rates = (await report()).scorecard.map(({ source, success }) => [
      source,
      percent(success.value, 1),
    ]);
    expect(Object.fromEntries(rates)).toEqual({
      'tau-bench reward': percent(first.published['pass^1'], 1),
      'tau2 reward': second.published['pass^1'],
    });
  });

  test("AgentProcessBench's published step accuracies, with the judges imported first", async () => {
    const { importPaths, call, study } = await newStudy();
    const summaries = [];
    for (const folder of ['judges', 'trajectories', 'human-labels']) {
      summaries.push(await importPaths([corpusPath('agentprocessbench', folder)]));
    }
    expect(summaries).toMatchObject([
      { verdicts: 3000, rejected: [] },
      { imported: 250, labels: 250, rejected: [] },
      { labels: 750, duplicateLabels: 250, conflicts: 0, rejected: [] },
    ]);
    const judgesOn = async (...values) => {
      const options = { query: { where: { 'metadata:data_source': values } } };
      return (await call('report.build', { study, options })).questions.step_quality.judges;
    };
    const [hotpot, all] = [await judgesOn('searchR1_hotpotqa'), await judgesOn()];
    expect(hotpot['gpt-5.2']).toMatchObject({ items: 734, failed: 0 });
    expect(percent(hotpot['gpt-5.2'].accuracy.value, 1)).toBe(72.1);

    // The paper counts a failure as wrong, which is the report's worst case.
    const worst = ({ accuracy, failureBounds }) =>
      percent(failureBounds?.accuracy.worst ?? accuracy.value, 1);
    const judges = ['gpt-5.2', 'deepseek-chat', 'Llama-3.2-3B-Instruct'];
    expect(judges.map((judge) => [worst(hotpot[judge]), worst(all[judge])])).toEqual(
      casesOf('agentprocessbench-judge').map(({ published }) => [
        published.hotpotqa[0],
        published.average[0],
      ]),
    );
  });
});
