import { errorKeys, ratedItems, testReference } from '../../fixtures/reference-cases.ts';
import { fleissKappa } from './fleiss-kappa.ts';
import { sharedItems } from './votes.ts';

testReference('fleiss_kappa', {
  fleiss_kappa({ ratings, categories }) {
    const shared = sharedItems(ratedItems(ratings, categories));
    const kappa = fleissKappa(shared, categories.length);
    const terms = { pa: kappa.observed, pe: kappa.chance };
    return { n_items: shared.length, ...terms, ...errorKeys('', 'kappa', kappa) };
  },
});
