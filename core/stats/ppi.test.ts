import { errorKeys, part, testReference } from '../../fixtures/reference-cases.ts';
import { designPpi } from './design-ppi.ts';
import { ppi } from './ppi.ts';

function keys(estimate) {
  const tuned = estimate();
  return {
    'ppi_plus.lambda': part(tuned, ({ lambda }) => lambda),
    ...errorKeys('ppi_plus.', 'estimate', tuned),
    ...errorKeys('ppi.', 'estimate', estimate(1)),
    ...errorKeys('human_only.', 'estimate', estimate(0)),
  };
}

testReference('ppi', {
  ppi({ truth, judge, judge_unlabelled }) {
    const items = [...judge, ...judge_unlabelled].map((prediction, task) => ({
      task,
      prediction,
      truth: truth[task] ?? null,
    }));
    return keys((lambda) => ppi(items, lambda));
  },
  ppi_design({ truth, judge, weight, stratum, pool_judge_mean }) {
    const sample = judge.map((prediction, task) => ({
      task,
      prediction,
      truth: truth[task],
      weight: weight[task],
      stratum: stratum?.[task] ?? null,
    }));
    return keys((lambda) => designPpi(sample, pool_judge_mean, lambda));
  },
});
