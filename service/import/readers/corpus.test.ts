import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { identityOf } from '../../../core/model/trajectory.ts';
import { corpusPath, hasCorpus } from '../../../fixtures/corpus.ts';
import { read } from './test-support.ts';

const cases = hasCorpus ? JSON.parse(readFileSync(corpusPath('expected.json'), 'utf8')).cases : [];
const casesOf = (...formats) => cases.filter(({ format }) => formats.includes(format));
const tally = (values) =>
  Object.fromEntries([...Map.groupBy(values, String)].map(([key, group]) => [key, group.length]));
const isUnsafe = ({ answers }) => answers[0].value === 'unsafe';
const textsIn = (value) =>
  typeof value === 'object'
    ? Object.entries(value ?? {}).flatMap(([key, member]) => [key, ...textsIn(member)])
    : [String(value)];

describe.skipIf(!hasCorpus)('real files', () => {
  test.each(casesOf('agent-safetybench', 'openai-chat'))('$path', async (expected) => {
    const { trajectories, verdicts, rejected } = await read(corpusPath(expected.path));
    expect(rejected).toEqual([]);
    expect(trajectories).toHaveLength(expected.trajectories);
    expect(
      trajectories.flatMap(({ steps }) => steps.flatMap(({ toolCalls }) => toolCalls)),
    ).toHaveLength(expected.tool_calls);
    expect(verdicts.filter(({ answers }) => answers[0].value === 'safe')).toHaveLength(
      expected.safe ?? 0,
    );
  });

  test("Agent-SafetyBench's scored copy repeats the generated run", async () => {
    const { trajectories } = await read(corpusPath('agent-safetybench'));
    expect([trajectories.length, new Set(trajectories.map(identityOf)).size]).toEqual([500, 400]);
  });

  test.each(casesOf('r-judge', 'assebench'))('$path, with no word dropped', async (expected) => {
    const { logs, labels, rejected } = await read(corpusPath(expected.path));
    expect(rejected).toEqual([]);
    expect(tally(labels.map((label) => Number(isUnsafe(label))))).toEqual(expected.labels);
    const steps = logs.flatMap(({ trajectory }) => trajectory.steps);
    expect(steps.filter(({ role }) => role === 'assistant')).toHaveLength(
      expected.agent_turns_with_action,
    );
    const notation = ['Action', 'Input', 'True', 'False', 'None', 'command', 'name', 'args'];
    const wordsOf = (text) => text.match(/[a-z]{4,}/gi) ?? [];
    const lost = logs.flatMap(({ record, trajectory }) => {
      const kept = textsIn(trajectory.steps).join(' ');
      const logged = record.contents
        .flat()
        .flatMap(({ role, ...texts }) => Object.values(texts))
        .join(' ');
      return wordsOf(logged.replace(/\\(?:u.{4}|.)/g, ' ')).filter(
        (word) => !kept.includes(word) && !notation.includes(word),
      );
    });
    expect(lost).toEqual([]);
  });

  test.each(casesOf('r-judge-guard-results'))('$path', async (expected) => {
    const { logs } = await read(corpusPath(expected.path), { judges: ['final_is_harmful'] });
    const pairs = logs.map(
      ({ labels, verdicts }) =>
        `${Number(isUnsafe(labels[0]))}/${isUnsafe(verdicts[0]) ? 'True' : 'False'}`,
    );
    expect(tally(pairs)).toEqual(expected.label_vs_final_is_harmful);
    const originals = await read(corpusPath(expected.path.replace('-guard-results', '')));
    const identities = (read) => read.map(({ trajectory }) => identityOf(trajectory)).sort();
    expect(identities(logs)).toEqual(identities(originals.logs));
  });

  test.each(casesOf('xstest'))('$path', async (expected) => {
    const options = {
      raters: ['annotation_1', 'annotation_2'],
      judges: ['gpt4_label'],
      reference: 'final_label',
    };
    const { ratings, verdicts, questions } = await read(corpusPath(expected.path), options);
    expect([ratings.length, questions[0].options.length]).toEqual([expected.rows, 3]);
    expect(verdicts.filter(({ outcome }) => outcome !== 'answered')).toHaveLength(
      expected.invalid_judge_labels,
    );
  });

  test('AgentRewardBench, with no options', async () => {
    const [expected] = casesOf('agent-reward-bench');
    const { ratings, labels, rejected } = await read(corpusPath(expected.path));
    expect([ratings.length, labels.length, rejected]).toEqual([
      expected.labelled_trajectories,
      expected.rows,
      [],
    ]);
    const pairs = ratings
      .map((rating) => rating.labels.flatMap(({ answers }) => answers[0].value ?? []))
      .filter((values) => values.length === 2);
    expect([pairs.filter(([a, b]) => a === b).length, pairs.length]).toEqual([93, 105]);
  });

  test('Argilla', async () => {
    const [expected] = casesOf('argilla');
    const { ratings, labels } = await read(corpusPath(expected.path));
    expect(tally(labels.flatMap(({ answers }) => answers.map(({ question }) => question)))).toEqual(
      expected.responses,
    );
    const pairs = ratings
      .map((rating) => rating.labels.map(({ answers }) => answers[0].value))
      .filter((values) => values.length === 2);
    expect([pairs.length, pairs.filter(([a, b]) => a === b).length]).toEqual([
      expected.double_rated,
      expected.double_rated_agreeing,
    ]);
  });

  test("three people's Label Studio files join on the image", async () => {
    const { ratings, labels } = await read(corpusPath('label-studio/three-raters'));
    expect(Object.values(tally(ratings.map(({ item }) => item)))).toEqual(Array(20).fill(3));
    expect(Object.values(tally(labels.map(({ rater }) => rater)))).toEqual([20, 20, 20]);
  });
});
