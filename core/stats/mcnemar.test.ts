import { testReference } from '../../fixtures/reference-cases.ts';
import { mcnemar } from './mcnemar.ts';

function keys(outcomes) {
  const result = mcnemar(
    outcomes.map(([firstRight, secondRight], task) => ({ task, firstRight, secondRight })),
  );
  return {
    p_value: result.p,
    n_items: outcomes.length,
    only_a_right: result.onlyFirstRight,
    only_b_right: result.onlySecondRight,
  };
}

testReference('mcnemar', {
  mcnemar_counts: ({ only_a_right, only_b_right }) =>
    keys([
      [true, true],
      ...Array(only_a_right).fill([true, false]),
      ...Array(only_b_right).fill([false, true]),
    ]),
  mcnemar: ({ truth, judge_a, judge_b }) =>
    keys(
      truth
        .map((label, item) => [label, judge_a[item], judge_b[item]])
        .filter((row) => !row.includes(null))
        .map(([label, a, b]) => [a === label, b === label]),
    ),
});
