import type { CheckedParams } from '../../core/contract/index.ts';
import type { Pruned } from '../../core/contract/library.ts';
import { isRevealing } from '../../core/query/fields.ts';
import { findItem } from '../../db/items/items.ts';
import { Viewer } from '../access/viewer.ts';
import { catalogOf } from '../query/catalog.ts';
import { codesOf } from '../query/field.ts';
import { listFields } from '../query/fields.ts';
import { queryTask } from '../query/resolve.ts';
import type { StudyTask } from '../runtime/task.ts';
import type { PreparedParams } from './tasks.ts';

/**
 * A run, tag or queue that the study no longer has is gone. An answer that no item has is merely
 * not given yet, so a filter on it stays, and lists nothing.
 */
export function pruneSettings(
  { rater, query, sort, reveal }: CheckedParams<'library.prune'>,
  task: StudyTask,
): Pruned['settings'] {
  const viewer = new Viewer(task.db, rater, reveal);
  const fields = new Map(listFields(catalogOf(task), rater, reveal).map((each) => [each.id, each]));
  if ([...Object.keys(query.where), sort?.field ?? ''].some(isRevealing)) viewer.requireReveal();
  const filters = Object.entries(query.where).flatMap(([id, chosen]) => {
    const field = fields.get(id);
    if (!field) return [];
    if (field.reveals.length > 0) viewer.requireReveal();
    const exists = (value: string) =>
      field.choices?.includes(value) || codesOf(field.values()).names.has(value);
    const left = chosen.filter((value) => value === null || exists(value));
    return left.length > 0 ? [[id, left] as const] : [];
  });
  const where = Object.fromEntries(filters);
  const order = sort && fields.has(sort.field) ? sort : null;
  const isSame = order === sort && JSON.stringify(where) === JSON.stringify(query.where);
  return isSame ? null : { query: { ...query, where }, sort: order };
}

export const locateRows = queryTask(
  ({ keys, reveals, catalog }, { rater, reveal, ids }: PreparedParams<'library.prune'>) => {
    const asked = ids.flatMap((id) => findItem(catalog.db, id) ?? []);
    // Being left out tells as much as being listed.
    new Viewer(catalog.db, rater, reveal).recordInferable(asked, reveals.order);
    const idOf = new Map(asked.map(({ key, id }) => [key, id]));
    const rows: [string, number][] = [];
    keys.forEach((key, row) => {
      const id = idOf.get(key);
      if (id !== undefined) rows.push([id, row]);
    });
    return Object.fromEntries(rows);
  },
);
