import type { Conditions, TypedFilter } from '../../core/query/conditions.ts';
import { fieldId, metadataKeyOf } from '../../core/query/fields.ts';
import { NO_VALUE } from '../../core/reports/data/facets.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findNamed, isSameName } from '../../core/util/find-named.ts';
import type { StudyTask } from '../runtime/task.ts';
import { type Catalog, catalogOf } from './catalog.ts';
import { countValues, type QueryField, valueName } from './field.ts';
import { listFields } from './fields.ts';

const FIELDS_LISTED = 100;

/** A word where the field has one, since an id such as `judge:["gpt","safety"]` is hard to type. */
function spellingsOf({ id, name }: QueryField): [string, ...string[]] {
  const word = metadataKeyOf(id) ?? (id.includes(':') ? name : id);
  return [word, id, name];
}

function fullIdOf({ id }: QueryField): string {
  return id.includes(':') ? id : fieldId.builtIn(id);
}

/** Whether this spelling means the field whatever else has that name. */
function isDefinite(field: QueryField, spelling: string): boolean {
  if (['run', 'queue'].includes(spelling)) return field.id === spelling;
  return [fullIdOf(field), metadataKeyOf(field.id)].includes(spelling);
}

/** A judge can have any name, so a spelling may fit several fields. */
function findField(fields: QueryField[], spelling: string): QueryField {
  const identified = fields.find((field) => isDefinite(field, spelling));
  if (identified) return identified;
  const fitting = fields.filter((field) => spellingsOf(field).some((s) => isSameName(s, spelling)));
  if (fitting.length > 1) {
    const ids = fitting.map((field) => `'${fullIdOf(field)}'`).join(', ');
    const message = `"${spelling}" fits more than one field. Use one of these ids: ${ids}`;
    throw new ConcordError('invalid-request', message);
  }
  return findNamed('field', spelling, fields, spellingsOf, FIELDS_LISTED);
}

/** A value that no item could have is refused, since it is most likely a slip. */
function findValue(catalog: Catalog, field: QueryField, spelling: string): string | null {
  if (['', NO_VALUE, field.nameOfNone].includes(spelling)) return null;
  const commonestFirst = [...countValues(field.values(), catalog.keys)]
    .sort(([, a], [, b]) => b - a)
    .flatMap(([value]) => value ?? []);
  const values = [...new Set([...(field.choices ?? []), ...commonestFirst])];
  return findNamed(`value of ${field.name}`, spelling, values, (value) => {
    const name = valueName(field, value);
    // A queue's id is a hash.
    return field.id === 'queue' ? [name, value] : [value, name];
  });
}

export function readFilters(filters: TypedFilter[], task: StudyTask): Conditions['where'] {
  const catalog = catalogOf(task);
  const fields = listFields(catalog, null);
  const byField = Map.groupBy(filters, ({ field }) => findField(fields, field));
  return Object.fromEntries(
    [...byField].map(([field, typed]) => [
      field.id,
      typed.map(({ value }) => findValue(catalog, field, value)),
    ]),
  );
}
