import { fewDraws, ratedItems, testReference } from '../../fixtures/reference-cases.ts';
import { byDistance, nominal } from './disagreement.ts';
import { krippendorffAlpha } from './krippendorff-alpha.ts';
import { jaccardDistance, masiDistance } from './set-distance.ts';
import { sharedItems } from './votes.ts';

testReference('alpha_sets', {
  set_distance: ({ a, b }) => ({
    masi: masiDistance(new Set(a), new Set(b)),
    jaccard: jaccardDistance(new Set(a), new Set(b)),
  }),
  alpha_sets({ ratings, categories }) {
    const recode = (code) => ratings.map((row) => row.map((set) => set && code(set)));
    const keys = recode((set) => JSON.stringify([...new Set(set)].sort()));
    const distinct = [...new Set(keys.flat())].filter((key) => key !== null);
    const sets = distinct.map((key) => new Set(JSON.parse(key)));
    const shared = sharedItems(ratedItems(keys, distinct));
    const alpha = (distance) => {
      const scale = byDistance(sets.length, (a, b) => distance(sets[a], sets[b]), shared);
      return krippendorffAlpha(shared, scale, fewDraws).value;
    };
    const perLabel = categories.map((label) => {
      const chosen = ratedItems(
        recode((set) => set.includes(label)),
        [false, true],
      );
      const { value } = krippendorffAlpha(sharedItems(chosen), nominal(2), fewDraws);
      return [`per_label.${label}`, value];
    });
    return {
      n_items: shared.length,
      masi: alpha(masiDistance),
      jaccard: alpha(jaccardDistance),
      ...Object.fromEntries(perLabel),
    };
  },
});
