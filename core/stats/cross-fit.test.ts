import { fewDraws, part, scoredItems, testReference } from '../../fixtures/reference-cases.ts';
import { crossFitter } from './cross-fit.ts';
import { fitIsotonic } from './isotonic.ts';
import { fitPlatt } from './platt.ts';
import { logit, rankScores, sigmoid } from './scores.ts';
import { brierScore } from './scoring-rules.ts';

testReference('recalibration', {
  recalibration({ truth, probability, apply_to }) {
    const { levels } = rankScores(scoredItems(truth, probability));
    const platt = fitPlatt(levels);
    const lineAt = (curve, score) => logit(curve(sigmoid(score)));
    return {
      'isotonic.output': part(fitIsotonic(levels), (fit) => apply_to.map(fit)),
      'platt.output': part(platt, (fit) => apply_to.map(fit)),
      'platt.a': part(platt, (fit) => lineAt(fit, 0)),
      'platt.b': part(platt, (fit) => lineAt(fit, 1) - lineAt(fit, 0)),
    };
  },
  recalibration_crossfit({ truth, probability, fold }) {
    const items = scoredItems(truth, probability);
    const crossFit = crossFitter(rankScores(items), fold, new Set(fold).size);
    return {
      brier_raw: brierScore(items, fewDraws).value,
      brier_platt: brierScore(crossFit(fitPlatt), fewDraws).value,
      brier_isotonic: brierScore(crossFit(fitIsotonic), fewDraws).value,
    };
  },
});
