import type { Chip, LibraryRow } from '../../core/contract/library.ts';
import { type ListedItem, readRequest } from '../../db/library/library.ts';
import { readSearchable } from '../../db/query/search.ts';
import { snippetOf } from '../../db/query/search-text.ts';
import { isRevealing, type QueryField, valueName } from '../query/field.ts';
import type { Listing } from '../query/listing.ts';
import { realNamesIn } from '../query/run-names.ts';

function cellOf(field: QueryField, item: ListedItem): Chip[] {
  if (field.cell) return field.cell(item);
  return field
    .values()
    .at(item.key)
    .map((value) => ({ text: valueName(field, value) }));
}

/** These items as the rater may see them. Use it inside a write. */
export function viewRows(listing: Listing, items: ListedItem[], columns: string[]): LibraryRow[] {
  const { viewer, terms, reveals } = listing;
  const { db } = viewer;
  const fields = listing.fields.filter(
    ({ id }) => columns.includes(id) && (viewer.reveal || !isRevealing(id)),
  );
  viewer.recordInferable(items, reveals.order);
  return items.map((item) => {
    const { key, id, task, trial, stepCount } = item;
    const own = viewer.labelState(key);
    const real = viewer.reveal && realNamesIn(listing.catalog).get(item.run ?? '');
    const run = (real && viewer.show('revealing', key, own, () => [real])?.[0]) || item.run;
    const cells = fields.map((field) => {
      if (!field.reveals.every((what) => viewer.allows(what, own))) return [field.id, null];
      // An empty cell can tell too: that nobody disagrees, for one.
      viewer.recordInferable([item], field.reveals);
      return [field.id, cellOf(field, { ...item, run })];
    });
    return {
      id,
      run,
      task,
      trial,
      stepCount,
      request: readRequest(db, key),
      snippet: terms.length > 0 ? snippetOf(readSearchable(db, key).passages, terms) : null,
      cells: Object.fromEntries(cells),
    };
  });
}
