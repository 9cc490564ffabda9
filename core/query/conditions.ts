import { z } from 'zod';

/** The part of a query that can be typed: a search, and filters on fields. */
export const conditionsSchema = z.object({
  /** Looked for in the item's name and transcript, never in revealing fields. */
  search: z.string().max(1000).default(''),
  /** By field id. An item must have one of the values of each; null is "has none". */
  where: z.record(z.string(), z.array(z.string().nullable())).default({}),
});

export type Conditions = z.output<typeof conditionsSchema>;

export const NO_CONDITIONS: Conditions = { search: '', where: {} };

/** A filter as someone typed it. The field and the value may be names, and an empty value is none. */
export const typedFilterSchema = z.object({ field: z.string(), value: z.string() });

export type TypedFilter = z.output<typeof typedFilterSchema>;

export function hasConditions({ search, where }: Conditions): boolean {
  return search.trim() !== '' || Object.values(where).some((values) => values.length > 0);
}

/** With no values, the field is no longer filtered by. */
export function withFilter<Changed extends Conditions>(
  query: Changed,
  field: string,
  values: (string | null)[],
): Changed {
  const { [field]: _, ...others } = query.where;
  return { ...query, where: values.length > 0 ? { ...query.where, [field]: values } : others };
}

export function withValueToggled<Changed extends Conditions>(
  query: Changed,
  field: string,
  value: string | null,
): Changed {
  const chosen = query.where[field] ?? [];
  const values = chosen.includes(value) ? chosen.filter((v) => v !== value) : [...chosen, value];
  return withFilter(query, field, values);
}
