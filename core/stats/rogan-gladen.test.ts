import { endsOf, part, pointOf, testReference } from '../../fixtures/reference-cases.ts';
import { clipToShare } from './figure.ts';
import { roganGladen } from './rogan-gladen.ts';

testReference('rogan_gladen', {
  rogan_gladen({ tp, fn, tn, fp, flagged, n }) {
    const rate = roganGladen({
      recall: { sum: tp, count: tp + fn, inflation: 1 },
      specificity: { sum: tn, count: tn + fp, inflation: 1 },
      flagged: { sum: flagged, count: n, inflation: 1 },
    });
    const clipped = part(rate, clipToShare);
    return { unclipped: pointOf(rate), estimate: pointOf(clipped), ci: endsOf(clipped) };
  },
});
