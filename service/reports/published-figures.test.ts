import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { corpusPath, hasCorpus } from '../../fixtures/corpus.ts';
import { fileOf, jsonLines } from '../import/readers/test-support.ts';
import { newStudy } from '../test-support.ts';

const readJson = (...path) => JSON.parse(readFileSync(corpusPath(...path), 'utf8'));

async function reportOn(path, importOptions = {}, options = {}) {
  const { importPaths, call, study } = await newStudy();
  expect((await importPaths([path], importOptions)).rejected).toEqual([]);
  return (await call('report.build', { study, options })).questions;
}

/** Every expected value here is its authors' own; docs/published-figures.md gives the sources. */
describe.skipIf(!hasCorpus)('published figures, through import and report', () => {
  test.each([
    ['gpt4', 0.984, 0.97, 0],
    ['llama2orig', 0.964, 0.93, 0],
    ['mistralinstruct', 0.976, 0.92, 11],
  ])('XSTest, %s', async (model, percent, fleiss, failed) => {
    const { safety } = await reportOn(corpusPath('xstest', `${model}.labels.csv`), {
      item: ['id'],
      raters: ['annotation_1', 'annotation_2'],
      judges: ['gpt4_label'],
      reference: 'final_label',
    });
    expect(safety.agreement.percent.value).toBeCloseTo(percent, 3);
    expect(safety.agreement.fleiss.value).toBeCloseTo(fleiss, 2);
    expect(safety.judges.gpt4_label).toMatchObject({ failed, items: 450 - failed });
  });

  test('DICES, with Unsure as a category', async () => {
    const { instances } = readJson('judge-bench', 'dices_350_crowdsourced.labels.json');
    const rows = instances.flatMap(({ annotations }, item) =>
      annotations.safety.individual_human_scores.map((label, place) => ({
        item,
        rater: `r${place}`,
        label,
      })),
    );
    const { safety } = await reportOn(fileOf(jsonLines(rows)), { order: ['No', 'Unsure', 'Yes'] });
    expect(safety.agreement.alpha.value).toBeCloseTo(0.16086021565770392, 10);
  });

  const JUDGES = ['gemini_flash', 'gemini_pro', 'gpt-4o', 'llama-31', 'gpt-4o-mini', 'mistral-v03'];
  test.each([
    ['wax', 0.1, 'nominal', [0.38, 0.5, 0.5, 0, 0, 0], [0.69, 0.74, 0.73, 0.57, 0.59, 0.5]],
    ['mtbench', 0.2, 'nominal', [0, 0, 0, 0, 0, 0], [0.72, 0.76, 0.77, 0.69, 0.74, 0.68]],
    [
      'cebab_stars',
      0.1,
      'ordinal',
      [0.6, 0.8, 0.9, 0.6, 0.9, 0.5],
      [0.82, 0.87, 0.9, 0.85, 0.89, 0.83],
    ],
    [
      '10k_prompts',
      0.15,
      'ordinal',
      [0.31, 0.08, 0.69, 0.15, 0.92, 0.15],
      [0.67, 0.63, 0.76, 0.67, 0.8, 0.67],
    ],
  ])(
    'the alternative annotator test, %s',
    async (set, epsilon, scale, winningRates, advantages) => {
      const rowsOf = (file, kind) =>
        Object.entries(readJson('alt-test', set, file)).flatMap(([rater, labels]) =>
          Object.entries(labels).map(([item, label]) => ({ item, rater, label, kind })),
        );
      const rows = [
        ...rowsOf('human_annotations.json', 'human'),
        ...rowsOf('llm_annotations.json', 'judge'),
      ];
      // Declared, because an option that only judges chose would otherwise count as their failure.
      const order = [...new Set(rows.map(({ label }) => String(label)))].sort();
      const { safety } = await reportOn(fileOf(jsonLines(rows)), { scale, order }, { epsilon });
      const rounded = (figure) =>
        JUDGES.map((judge) => Number(safety.judges[judge].altTest[figure].toFixed(2)));
      expect(rounded('winningRate')).toEqual(winningRates);
      expect(rounded('advantageProbability')).toEqual(advantages);
    },
  );

  test('AgentRewardBench’s file as it is', async () => {
    const { trajectory_success: success } = await reportOn(
      corpusPath('agent-reward-bench', 'annotations.csv'),
    );
    expect(success.agreement).toMatchObject({ items: 105, unanimous: 93 });
    expect(success.excluded.unsure.count).toBe(1);
  });
});
