import { errorKeys, ratedItems, testReference } from '../../fixtures/reference-cases.ts';
import { gwetAc } from './gwet-ac.ts';
import { sharedItems } from './votes.ts';
import { exactMatch, scaleWeights } from './weights.ts';

testReference('gwet_ac', {
  gwet_ac({ ratings, categories }) {
    const shared = sharedItems(ratedItems(ratings, categories));
    const { linear, quadratic } = scaleWeights(categories.length);
    const keys = (name, weights) => {
      const ac = gwetAc(shared, categories.length, weights);
      const terms = { [`${name}.pa`]: ac.observed, [`${name}.pe`]: ac.chance };
      return { ...terms, ...errorKeys(`${name}.`, 'value', ac) };
    };
    return {
      n_items: shared.length,
      ...keys('ac1', exactMatch),
      ...keys('ac2_linear', linear),
      ...keys('ac2_quadratic', quadratic),
    };
  },
});
