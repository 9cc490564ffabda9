import type { CheckedParams } from '../../core/contract/index.ts';
import type { Pruned } from '../../core/contract/library.ts';
import { findItem } from '../../db/items/items.ts';
import { Viewer } from '../access/viewer.ts';
import type { Catalog } from '../query/catalog.ts';
import { codesOf } from '../query/field.ts';
import { listFields } from '../query/fields.ts';
import { itemFields } from '../query/item-fields.ts';
import { Listing } from '../query/listing.ts';

type Request = CheckedParams<'library.prune'>;

/**
 * A run, tag or queue that no item has is gone. An answer that no item has is merely not given yet,
 * so a filter on it stays, and lists nothing.
 */
function settingsLeft(catalog: Catalog, request: Request): Pruned['settings'] {
  const { rater, filter, sort, reveal } = request;
  const viewer = new Viewer(catalog.db, rater, reveal || filter.items !== undefined);
  const known = new Set(listFields(catalog, rater).map(({ id }) => id));
  const ofItems = itemFields(catalog, rater, viewer.reveal);
  const conditions = Object.entries(filter.where).flatMap(([id, chosen]) => {
    const field = ofItems.find((each) => each.id === id);
    if (!field) return known.has(id) ? [[id, chosen] as const] : [];
    if (field.reveals.length > 0) viewer.requireReveal();
    const { names } = codesOf(field.values());
    const left = chosen.filter((value) => value === null || names.has(value));
    return left.length > 0 ? [[id, left] as const] : [];
  });
  const where = Object.fromEntries(conditions);
  const order = sort && known.has(sort.field) ? sort : null;
  const isSame = order === sort && JSON.stringify(where) === JSON.stringify(filter.where);
  return isSame ? null : { where, sort: order };
}

export async function prune(catalog: Catalog, request: Request): Promise<Pruned> {
  const settings = settingsLeft(catalog, request);
  if (settings || request.ids.length === 0) return { settings, rows: {} };
  const { keys, viewer, reveals } = await Listing.of(catalog, request);
  const asked = request.ids.flatMap((id) => findItem(catalog.db, id) ?? []);
  // Being left out tells as much as being listed.
  if (reveals.order.length > 0)
    catalog.db.write(() => viewer.recordInferable(asked, reveals.order));
  const idOf = new Map(asked.map(({ key, id }) => [key, id]));
  const rows: [string, number][] = [];
  keys.forEach((key, row) => {
    const id = idOf.get(key);
    if (id !== undefined) rows.push([id, row]);
  });
  return { settings, rows: Object.fromEntries(rows) };
}
