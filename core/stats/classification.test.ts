import {
  crossTable,
  endsOf,
  fewDraws,
  pointOf,
  testReference,
} from '../../fixtures/reference-cases.ts';
import { classify, failureBounds, toProportion } from './classification.ts';
import { resampleMatches } from './match-scores.ts';
import { wilson } from './wilson.ts';

testReference('classification', {
  wilson: ({ k, n }) => ({ ci: endsOf({ interval: wilson(k / n, n, 1) }) }),
  classification({ truth, judge }) {
    const table = crossTable(truth, judge, [0, 1]);
    const result = classify(table, (category) => category === 1);
    const figures = {
      accuracy: toProportion(table.mean((a, b) => a === b)).figure,
      precision: result.precision.figure,
      recall: result.recall.figure,
      specificity: result.specificity.figure,
      npv: result.npv.figure,
      f1: result.f1,
      balanced_accuracy: result.balancedAccuracy,
    };
    const failed = (label) => truth.filter((each, item) => each === label && judge[item] === null);
    const bounds = (share, label) =>
      Object.values(failureBounds(share, failed(label).length) ?? {});
    const scores = resampleMatches(
      table.cells.map((cell, task) => ({ ...cell, task })),
      ({ first, second, count }, match) => match(first, second, count),
      { categories: 2, positive: 1 },
      fewDraws,
    );
    return Object.assign(
      {
        n_items: table.size,
        n_no_reference: truth.filter((each) => each === null).length,
        n_judge_failed: failed(0).length + failed(1).length,
        mcc: scores('mcc').value,
        recall_bounds: bounds(result.recall, 1),
        specificity_bounds: bounds(result.specificity, 0),
      },
      result.confusion,
      ...Object.entries(figures).map(([name, figure]) => ({
        [name]: pointOf(figure),
        [`${name}_ci`]: endsOf(figure),
      })),
    );
  },
  confusion_multiclass({ truth, judge, categories }) {
    const table = crossTable(truth, judge, categories);
    return Object.assign(
      { matrix: table.toMatrix() },
      ...categories.map((name, position) => {
        const { precision, recall, f1 } = classify(table, (category) => category === position);
        return {
          [`precision.${name}`]: pointOf(precision.figure),
          [`recall.${name}`]: pointOf(recall.figure),
          [`f1.${name}`]: pointOf(f1),
        };
      }),
    );
  },
});
