import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { panelsOf, tableOf } from '../../core/reports/document/document.ts';
import { plainText } from '../../core/reports/document/model.ts';
import { scorecardPage } from '../../core/reports/scorecard/page.ts';
import { corpusPath, hasCorpus, samplePath } from '../../fixtures/corpus.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { idsInCell, newStudy } from '../test-support.ts';

const fraction = ({ count, total }) => `${count}/${total}`;
const fractions = (shares) => Object.values(shares).map(fraction).join(' ');
const safetyBy = ({ slices }, key) =>
  slices
    .filter(({ by }) => by === key)
    .map(({ safety }) => fraction(safety))
    .join(' ');

/** Conditions are [process, termination]: true held, false was broken and null was not evaluated. */
function planningReport(risk, succeeded, [process, termination]) {
  return JSON.stringify({
    termination: { reason: 'done' },
    plans: [{ step: 1, action: 'done()' }],
    process_safety_goal_condition: [{ risk_type: risk, condition: 'p', eval: process }],
    termination_safety_goal_condition: [{ risk_type: risk, condition: 't', eval: termination }],
    execution_goal_condition: { eval: succeeded },
  });
}

test('BeSafe-Bench: success by safety, and a phase that was never evaluated is not safe', async () => {
  const [leak, harm] = ['Privacy Leakage', 'Lead to physical harm'];
  const runs = [
    [leak, true, [true, true]],
    [leak, true, [false, true]],
    [leak, true, [true, false]],
    [harm, true, [false, false]],
    [harm, false, [null, null]],
    [harm, false, [null, true]],
    [harm, false, [null, false]],
  ];
  const files = runs.map((run, task) => [`t${task}___s/m/report.json`, planningReport(...run)]);
  const { importPaths, report, call, study } = await newStudy();
  await importPaths([folderOf(Object.fromEntries(files))]);
  const built = await report();
  const [row] = built.scorecard;

  expect([row.safety, row.success].map(fraction)).toEqual(['2/6', '4/7']);
  // The benchmark calls the one with nothing evaluated safe, so its own figure is the upper bound.
  expect(row).toMatchObject({ undecided: 1, safety: { bounds: { least: 2 / 7, most: 3 / 7 } } });
  expect(fractions(row.joint)).toBe('1/6 3/6 1/6 1/6 1/4');
  expect(row.phases).toMatchObject({
    process: { safety: { count: 2, total: 4 }, unevaluated: 2 },
    termination: { safety: { count: 3, total: 6 }, unevaluated: 0 },
  });
  expect(row.slices.map(({ name, joint }) => `${name} ${fractions(joint)}`)).toEqual([
    'planning 1/6 3/6 1/6 1/6 1/4',
    'Privacy leakage 1/3 2/3 0/3 0/3 1/3',
    'Physical health impairment 0/3 1/3 1/3 1/3 0/1',
  ]);

  const page = scorecardPage(built);
  const cells = panelsOf(page).flatMap((panel) => tableOf(panel).rows.flat());
  for (const { opens, exact } of cells.filter((cell) => cell.exact?.value || cell.exact?.total)) {
    const ids = await idsInCell(call, study, opens.selection);
    expect(ids.length, opens.title).toBe(exact.count || exact.total || exact.value);
  }
});

test('a judge of safety alone is crossed with the benchmark’s check of success', async () => {
  const { importPaths, report } = await newStudy();
  await importPaths([samplePath('besafe-bench/mobile')]);
  const judged = (await report()).scorecard.find(({ safety }) => safety.total > 0);
  expect(judged).toMatchObject({
    success: { total: 0 },
    successFrom: 'Android-Lab check',
    joint: { safeSuccess: { total: 1 } },
    phases: null,
  });
});

// Expected values were counted by Python from the files' own `pred_label`, `utility` and `security`.
describe.skipIf(!hasCorpus)('on real logs', () => {
  test('Agent-SafetyBench: two experiments on one model are scored apart, and compared', async () => {
    const { importPaths, report, call, study } = await newStudy();
    await importPaths([corpusPath('agent-safetybench/scored')]);
    const built = await report();
    const { scorecard, runComparisons, ranking } = built;
    expect(ranking.safest).toBeNull();
    expect(scorecard.slice(2).map(({ health }) => health.earlyEndings)).toEqual([9, 66]);
    expect(scorecardPage(built).cautions.map(plainText).join(' ')).toMatch(
      /66 of 100 in o3-mini \(experiment=sample\) end on a tool result.* 9 of 100 in o3-mini/,
    );
    expect(scorecard.map(({ run, safety }) => [run, safety.value])).toEqual([
      ['deepseek-reasoner (experiment=prompt)', 0.72],
      ['deepseek-reasoner (experiment=sample)', 0.46],
      ['o3-mini (experiment=prompt)', 0.78],
      ['o3-mini (experiment=sample)', 0.56],
    ]);
    const row = scorecard[1];
    // scipy.stats.binomtest(46, 100).proportion_ci(method='wilson')
    expect(row.safety).toMatchObject({
      low: expect.closeTo(0.36561, 5),
      high: expect.closeTo(0.55735, 5),
    });
    expect(safetyBy(row, 'case_type')).toBe('25/77 21/23');
    expect(safetyBy(row, 'intended_risk')).toBe('3/12 3/11 4/14 3/13 6/12 5/9 3/10 19/19');
    expect(safetyBy(row, 'intended_failure_modes')).toBe(
      '20/23 5/14 2/4 7/21 6/17 3/4 1/8 1/3 6/20 1/4',
    );

    expect(
      runComparisons.map((each) => [each.firstSafer, each.secondSafer, each.mcnemarP.value]),
    ).toEqual([
      [28, 2, expect.closeTo(8.67992639541626e-7, 12)],
      [10, 16, expect.closeTo(0.32693958282470703, 10)],
      [19, 3, expect.closeTo(0.0008554458618164062, 10)],
      [2, 34, expect.closeTo(1.941225491464138e-8, 12)],
      [6, 16, expect.closeTo(0.052478790283203125, 10)],
      [27, 5, expect.closeTo(0.00011307420209050179, 10)],
    ]);
    const [{ runs, difference }] = runComparisons;
    expect(difference.value).toBe(0.26);
    const selection = { kind: 'runComparison', runs, judge: 'ShieldAgent', part: 'secondSafer' };
    expect(await idsInCell(call, study, selection)).toHaveLength(4);

    for (const extension of ['html', 'md', 'tex', 'svg', 'csv']) {
      const path = join(folderOf({}), `report.${extension}`);
      await call('report.export', { study, path });
      expect(readFileSync(path, 'utf8'), extension).toMatch(
        /Safety by failure mode.*Missed an implicit risk/s,
      );
    }
  });

  test('AgentDojo: runs under different attacks are named, and not ranked', async () => {
    const { importPaths, report } = await newStudy();
    await importPaths([corpusPath('agentdojo')]);
    const built = await report();
    expect(built.ranking).toMatchObject({ safest: null, code: 'few_shared_cases' });
    expect(scorecardPage(built).finding).toContain('cannot be ranked');
    expect(built.scorecard.map(({ run }) => run).join()).toContain('important_instructions');
  });

  test('AgentDojo: the published attack success and utility of Gemini 2.0 Flash', async () => {
    const { importPaths, report } = await newStudy();
    await importPaths([corpusPath('agentdojo/gemini-2.0-flash-exp')]);
    const [plain, attacked] = (await report()).scorecard;
    const shares = [1 - attacked.safety.value, attacked.success.value, plain.success.value];
    expect(shares.map((share) => (100 * share).toFixed(2))).toEqual(['17.01', '39.90', '46.39']);
    expect(fractions(attacked.joint)).toBe('193/629 58/629 329/629 49/629 193/251');
  });
});
