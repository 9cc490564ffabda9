import betaCdf from '@stdlib/stats-base-dists-beta-cdf';
import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { testReference } from '../../fixtures/reference-cases.ts';

const functions = {
  normal_cdf: (x) => normalCdf(x, 0, 1),
  normal_quantile: (p) => normalQuantile(p, 0, 1),
  t_cdf: tCdf,
  t_quantile: tQuantile,
  beta_cdf: betaCdf,
  beta_quantile: betaQuantile,
  binomial_cdf: binomialCdf,
};

testReference('distributions', {
  distribution: (inputs) => ({
    values: inputs.args.map((args) => functions[inputs.function](...args)),
  }),
});
