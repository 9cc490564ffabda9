import { fewDraws, pointOf, ratedItems, testReference } from '../../fixtures/reference-cases.ts';
import { percentAgreement } from './percent-agreement.ts';
import { specificAgreement } from './specific-agreement.ts';
import { sharedItems } from './votes.ts';
import { exactMatch } from './weights.ts';

testReference('percent_agreement', {
  percent_agreement({ ratings, categories }) {
    const shared = sharedItems(ratedItems(ratings, categories));
    const specific = categories.map((name, category) => [
      `specific.${name}`,
      pointOf(specificAgreement(shared, category, fewDraws).specific),
    ]);
    return {
      n_items: shared.length,
      agreement: pointOf(percentAgreement(shared, exactMatch, fewDraws)),
      ...Object.fromEntries(specific),
    };
  },
});
