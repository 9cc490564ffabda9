import type { Chip, LibraryRow } from '../../core/contract/library.ts';
import { type ListedItem, readRequest } from '../../db/library/library.ts';
import { readSearchable } from '../../db/query/search.ts';
import { parseSearch, snippetOf } from '../../db/query/search-text.ts';
import type { Viewer } from '../access/viewer.ts';
import { type QueryField, valueName } from '../query/field.ts';
import { realNamesIn } from '../query/log-fields.ts';
import type { ResolvedQuery } from '../query/resolve.ts';

function cellOf(field: QueryField, item: ListedItem): Chip[] {
  if (field.cell) return field.cell(item);
  return field
    .values()
    .at(item.key)
    .map((value) => ({ text: valueName(field, value) }));
}

/** These items as the rater may see them. */
export function viewRows(
  resolved: ResolvedQuery,
  viewer: Viewer,
  items: ListedItem[],
  columns: string[],
  search: string,
): LibraryRow[] {
  const { catalog, reveals } = resolved;
  const { db } = catalog;
  const terms = parseSearch(search);
  const fields = resolved.fields.filter(({ id }) => columns.includes(id));
  viewer.recordInferable(items, reveals.order);
  return items.map((item) => {
    const { key, id, task, trial, stepCount } = item;
    const own = viewer.labelState(key);
    const real = viewer.reveal && realNamesIn(catalog).get(item.run ?? '');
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
