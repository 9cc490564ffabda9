import { SPLIT_FIELD } from '../../judges/split.ts';
import { fieldId } from '../../query/fields.ts';
import type { Dataset } from '../dataset.ts';
import type { FieldValue, ReportField } from '../options.ts';
import type { Facet } from '../types.ts';
import {
  compareNames,
  fieldReader,
  metadataValues,
  type Population,
  populationOf,
} from './population.ts';

const MAX_VALUES = 200;
/** A field with more values than this holds names or measurements, not categories. */
const MAX_FIELD_VALUES = 30;
const FEW_TEXTS = 10;
const SENTENCE_LENGTH = 80;
const PROSE = /^\s*(\S+\s+){3}\S/;

export const NO_VALUE = '(none)';
/** The name shown in place of a queue's, for labels that came through no queue. */
export const IMPORTED_LABELS = 'Imported labels';

/** The fields that a report can be filtered and grouped by, with their commonest values. */
export function listFacets(dataset: Dataset): Facet[] {
  const population = populationOf(dataset, {});
  const metadata = metadataFields(dataset).filter(({ key }) => !isFreeText(dataset, key));
  const fields: ReportField[] = [{ kind: 'run' }, { kind: 'queue' }, ...metadata];
  return fields
    .map((field) => {
      const values = countFacetValues(population, field);
      const title = titleOf(field);
      return { field, title, values: values.slice(0, MAX_VALUES), distinct: values.length };
    })
    .filter(({ values }) => values.some(({ value }) => value !== null));
}

/**
 * Whether a field holds whole sentences, or texts of four words or more that differ for almost
 * every task.
 */
function isFreeText({ items }: Pick<Dataset, 'items'>, key: string): boolean {
  const [texts, tasks] = [new Set<string>(), new Set<string>()];
  for (const { id, task, metadata } of items) {
    const value = metadata[key];
    if (typeof value !== 'string' || value === '') continue;
    texts.add(value);
    tasks.add(task ?? id);
  }
  if (texts.size < FEW_TEXTS) return false;
  const shortest = texts.size < tasks.size * 0.8 ? SENTENCE_LENGTH : 0;
  const prose = [...texts].filter((text) => text.length >= shortest && PROSE.test(text));
  return prose.length > texts.size / 2;
}

export function metadataKeys({ items }: Pick<Dataset, 'items'>): Set<string> {
  const keys = new Set<string>();
  items.forEach(({ metadata }) => {
    for (const key in metadata) keys.add(key);
  });
  return keys;
}

function metadataFields(dataset: Dataset): { kind: 'metadata'; key: string }[] {
  return [...metadataKeys(dataset)].sort(compareNames).map((key) => ({ kind: 'metadata', key }));
}

/** The metadata that sorts items into a few groups. */
export function categoryFields(dataset: Dataset) {
  return metadataFields(dataset).filter(
    ({ key }) => holdsCategories(dataset, key) && !isFreeText(dataset, key),
  );
}

function holdsCategories({ items }: Dataset, key: string): boolean {
  const seen = new Set<FieldValue>();
  for (const item of items) {
    for (const value of metadataValues(item, key)) seen.add(value);
    if (seen.size > MAX_FIELD_VALUES) return false;
  }
  // Mostly distinct values are free text, even in a small study.
  return seen.size > 1 && seen.size <= items.length / 2;
}

/** Commonest first. */
export function countFacetValues(
  { dataset, entries }: Population,
  field: ReportField,
): Facet['values'] {
  const valuesOf = fieldReader(dataset, field);
  const counts = new Map<FieldValue, number>();
  for (const entry of entries) {
    for (const value of valuesOf(entry)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts]
    .map(([value, trajectories]) => ({ value, name: nameOf(dataset, field, value), trajectories }))
    .sort((a, b) => b.trajectories - a.trajectories || compareNames(a.value, b.value));
}

export function titleOf(field: ReportField): string {
  return field.kind === 'metadata'
    ? field.key.replace(/(?<=[^_])_(?=[^_])/g, ' ')
    : { run: 'Run', queue: 'Queue' }[field.kind];
}

/** The id by which a query filters on this field. */
export function filterIdOf(field: ReportField): string {
  if (field.kind !== 'metadata') return field.kind;
  return field.key === SPLIT_FIELD ? 'judge-split' : fieldId.metadata(field.key);
}

function nameOf({ queues }: Dataset, field: ReportField, value: FieldValue): string {
  if (field.kind !== 'queue') return value ?? NO_VALUE;
  return queues.find(({ id }) => id === value)?.name ?? value ?? IMPORTED_LABELS;
}
