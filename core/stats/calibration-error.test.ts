import {
  fewDraws,
  part,
  pointOf,
  scoredItems,
  testReference,
} from '../../fixtures/reference-cases.ts';
import { corpDecomposition, murphyDecomposition } from './brier-decomposition.ts';
import {
  binScores,
  equalMassEdges,
  equalWidthEdges,
  expectedCalibrationError,
} from './calibration-error.ts';
import { calibrationIntercept, calibrationSlope } from './calibration-line.ts';
import { clip, rankScores, whyUnscorable } from './scores.ts';
import { brierScore, logLoss } from './scoring-rules.ts';

function binKeys(name, items, edges) {
  const bins = binScores(items, edges);
  return {
    [`ece_${name}`]: part(expectedCalibrationError(items, edges, fewDraws), ({ value }) => value),
    [`${name}.count`]: bins.map(({ outcomes }) => outcomes.count),
    [`${name}.rate`]: bins.map(({ outcomes }) => outcomes.mean),
    [`${name}.mean_probability`]: bins.map(({ meanProbability }) => meanProbability),
  };
}

function termKeys(name, result, terms) {
  return Object.fromEntries(terms.map((term) => [`${name}.${term}`, part(result, (r) => r[term])]));
}

testReference('calibration', {
  calibration({ truth, probability, bins }) {
    const items = scoredItems(truth, probability);
    const reason = whyUnscorable(items);
    if (reason) return new Proxy({}, { get: () => reason });
    const ranked = rankScores(items);
    const [slope, intercept] = [calibrationSlope(ranked), calibrationIntercept(ranked)];
    const murphy = murphyDecomposition(ranked, binScores(items, equalWidthEdges(bins)));
    const corp = corpDecomposition(ranked);
    return {
      n_items: items.items.length,
      n_clipped: items.probabilities.filter((each) => clip(each) !== each).length,
      brier: brierScore(items, fewDraws).value,
      log_loss: logLoss(items, fewDraws).value,
      ...binKeys('width', items, equalWidthEdges(bins)),
      ...binKeys('mass', items, equalMassEdges(ranked, bins)),
      ...termKeys('murphy', murphy, ['reliability', 'resolution', 'uncertainty', 'remainder']),
      ...termKeys('corp', corp, ['miscalibration', 'discrimination', 'uncertainty']),
      slope: pointOf(slope),
      slope_se: part(slope, ({ standardError }) => standardError),
      slope_fit_intercept: part(slope, ({ fitIntercept }) => fitIntercept),
      intercept: pointOf(intercept),
      intercept_se: part(intercept, ({ standardError }) => standardError),
    };
  },
});
