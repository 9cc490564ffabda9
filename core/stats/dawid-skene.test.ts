import { part, ratedItems, testReference } from '../../fixtures/reference-cases.ts';
import { dawidSkene } from './dawid-skene.ts';
import { majorityOf } from './votes.ts';

testReference('dawid_skene', {
  majority_vote: ({ ratings, categories }) => ({
    labels: ratedItems(ratings, categories).map(
      ({ panel }) => categories[majorityOf(panel)] ?? null,
    ),
  }),
  dawid_skene({ ratings, categories, iterations }) {
    const items = ratedItems(ratings, categories);
    const size = categories.length;
    const model = dawidSkene(items, size, { maxIterations: iterations, tolerance: 0 });
    const confusions = (ratings[0] ?? []).map((_, rater) => {
      const flat = model.confusions?.get(rater);
      const rows =
        flat && categories.map((_, row) => [...flat.slice(row * size, (row + 1) * size)]);
      return [`confusion.${rater}`, rows ?? 'no_data'];
    });
    return {
      prior: part(model, ({ prior }) => [...prior]),
      posterior: part(model, ({ posteriors }) =>
        items.map(({ panel }) => (posteriors.has(panel) ? [...posteriors.get(panel)] : null)),
      ),
      ...Object.fromEntries(confusions),
    };
  },
});
