import { crossTable, errorKeys, testReference } from '../../fixtures/reference-cases.ts';
import { cohenKappa } from './cohen-kappa.ts';
import { exactMatch, scaleWeights } from './weights.ts';

testReference('cohen_kappa', {
  cohen_kappa({ a, b, categories }) {
    const table = crossTable(a, b, categories);
    const weightings = Object.entries({ plain: exactMatch, ...scaleWeights(categories.length) });
    return Object.assign(
      { n_items: table.size },
      ...weightings.map(([name, weights]) =>
        errorKeys(`${name}.`, 'kappa', cohenKappa(table, weights)),
      ),
    );
  },
});
