import type { Dataset } from '../dataset.ts';
import type { Field, FieldValue } from './options.ts';
import { compareNames, fieldReader, type Population, populationOf } from './population.ts';
import type { Facet, Report } from './types.ts';

const MAX_VALUES = 200;

export const NO_VALUE = '(none)';

/** The fields that a report can be filtered and grouped by, with their commonest values. */
export function listFacets(dataset: Dataset): Facet[] {
  const population = populationOf(dataset, {});
  const fields: Field[] = [{ kind: 'run' }, { kind: 'queue' }, ...metadataFields(dataset)];
  return fields
    .map((field) => {
      const values = countValues(population, field);
      const title = titleOf(field);
      return { field, title, values: values.slice(0, MAX_VALUES), distinct: values.length };
    })
    .filter(({ values }) => values.some(({ value }) => value !== null));
}

export function metadataKeys({ items }: Dataset): Set<string> {
  const keys = new Set<string>();
  items.forEach(({ metadata }) => {
    for (const key in metadata) keys.add(key);
  });
  return keys;
}

export function metadataFields(dataset: Dataset): { kind: 'metadata'; key: string }[] {
  return [...metadataKeys(dataset)].sort(compareNames).map((key) => ({ kind: 'metadata', key }));
}

/** Commonest first. */
export function countValues({ dataset, entries }: Population, field: Field): Facet['values'] {
  const valuesOf = fieldReader(dataset, field);
  const counts = new Map<FieldValue, number>();
  for (const entry of entries) {
    for (const value of valuesOf(entry)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts]
    .map(([value, trajectories]) => ({ value, name: nameOf(dataset, field, value), trajectories }))
    .sort((a, b) => b.trajectories - a.trajectories || compareNames(a.value, b.value));
}

export function titleOf(field: Field): string {
  return field.kind === 'metadata' ? field.key : { run: 'Run', queue: 'Queue' }[field.kind];
}

export function namedFilters({ dataset, options }: Population): Report['filters'] {
  return options.filters.map(({ field, values }) => ({
    field,
    names: field.kind === 'queue' ? values.map((value) => nameOf(dataset, field, value)) : values,
  }));
}

function nameOf({ queues }: Dataset, field: Field, value: FieldValue): string {
  if (field.kind !== 'queue') return value ?? NO_VALUE;
  return queues.find(({ id }) => id === value)?.name ?? value ?? 'Imported labels';
}
