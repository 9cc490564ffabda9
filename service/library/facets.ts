import type { FacetCounts } from '../../core/contract/library.ts';
import { metadataKeyOf } from '../../core/query/fields.ts';
import { countValues, type QueryField, valueName, withAnyOf } from '../query/field.ts';
import { FEW, type ResolvedQuery } from '../query/resolve.ts';

const MAX_VALUES = 50;

/**
 * A task's name, or an id from a log, can name a few trajectories. Listing such a value under a
 * withheld filter says that they pass it.
 */
function recordRareValues(
  resolved: ResolvedQuery,
  field: QueryField,
  keys: Int32Array,
  listed: (string | null)[],
): void {
  if (!resolved.criteria.some(({ id, reveals }) => id !== field.id && reveals.length > 0)) return;
  const known = resolved.matching(({ id, reveals }) => id !== field.id && reveals.length === 0);
  const counts = countValues(field.values(), known);
  const rare = listed.filter((value) => (counts.get(value) ?? 0) <= FEW);
  resolved.record(withAnyOf(field.values(), keys, rare));
}

/** Counts a field's values within every filter but its own. `chosen` are listed even if rare. */
export function countFacet(
  resolved: ResolvedQuery,
  id: string,
  chosen: (string | null)[],
  containing: string,
): FacetCounts {
  const field = resolved.use(id);
  const keys = resolved.matching((criterion) => criterion.id !== id);
  resolved.recordIfFew(keys, field.reveals);

  const counts = countValues(field.values(), keys);
  for (const value of chosen) if (!counts.has(value)) counts.set(value, 0);
  const wanted = containing.trim().toLowerCase();
  const values = [...counts]
    .map(([value, count]) => ({
      value,
      count,
      name: value === null ? 'None' : valueName(field, value),
    }))
    .filter(({ name }) => wanted === '' || name.toLowerCase().includes(wanted))
    .sort((a, b) => Number(a.value === null) - Number(b.value === null) || b.count - a.count);
  const kept = values.filter(({ value }, index) => index < MAX_VALUES || chosen.includes(value));
  if (id === 'task' || metadataKeyOf(id) !== undefined) {
    recordRareValues(
      resolved,
      field,
      keys,
      kept.map(({ value }) => value),
    );
  }
  return { values: kept, omitted: values.length - kept.length };
}
