import type { Dataset, DatasetItem, Judgement, Rating } from '../dataset.ts';
import { type Draws, seededDraws } from '../stats/bootstrap.ts';
import {
  type Field,
  type FieldValue,
  type ReportOptions,
  type ResolvedOptions,
  reportOptionsSchema,
} from './options.ts';

/** A trajectory, with all that is known about it. */
export interface Entry {
  /** In `Dataset.items`. */
  position: number;
  item: DatasetItem;
  /** Equal for attempts at one task. */
  task: number;
  ratings: Rating[];
  judgements: Judgement[];
  skips: number;
}

/** The trajectories that a report describes. */
export interface Population {
  dataset: Dataset;
  options: ResolvedOptions;
  draws: Draws;
  /** Tasks come in an order that looks random, and that the order of the data cannot change. */
  entries: Entry[];
  /** It has been cut down to the items of some queues. */
  withinQueue: boolean;
}

export function populationOf(dataset: Dataset, given: ReportOptions): Population {
  const options = reportOptionsSchema.parse(given);
  const draws = seededDraws(options.seed);
  const everything = { dataset, options, draws, entries: entriesOf(dataset), withinQueue: false };
  return options.filters.reduce<Population>(
    (population, { field, values }) => narrow(population, field, values),
    everything,
  );
}

export function narrow(population: Population, field: Field, values: FieldValue[]): Population {
  const wanted = new Set(values);
  const valuesOf = fieldReader(population.dataset, field);
  const entries = population.entries.filter((entry) => valuesOf(entry).some((v) => wanted.has(v)));
  if (field.kind !== 'queue') return { ...population, entries };
  const belongs = ({ role, queue }: Rating) => role === 'adjudication' || wanted.has(queue);
  return {
    ...population,
    entries: entries.map((entry) => ({ ...entry, ratings: entry.ratings.filter(belongs) })),
    withinQueue: true,
  };
}

/** Reads a field's distinct values. Every trajectory has at least one, unless it is in no queue. */
export function fieldReader(dataset: Dataset, field: Field): (entry: Entry) => FieldValue[] {
  if (field.kind === 'run') return ({ item }) => [item.run];
  if (field.kind === 'queue') return queueReader(dataset);
  return ({ item: { metadata } }) => {
    const value = Object.hasOwn(metadata, field.key) ? metadata[field.key] : undefined;
    if (!Array.isArray(value)) return [value === undefined ? null : String(value)];
    return value.length === 0 ? [null] : [...new Set(value)];
  };
}

/** By code unit, so that no locale changes an order. Null comes last. */
export function compareNames(first: string | null, second: string | null): number {
  if (first === second) return 0;
  if (first === null || second === null) return first === null ? 1 : -1;
  return first < second ? -1 : 1;
}

function queueReader({ queues }: Dataset): (entry: Entry) => FieldValue[] {
  const members = queues.map(({ id, reason, members }) => ({
    id,
    items: reason === 'all' ? null : new Set(members.map(({ item }) => item)),
  }));
  return ({ position, item, ratings }) => {
    const ids = new Set<FieldValue>();
    for (const { id, items } of members) {
      if (items ? items.has(position) : item.stepCount !== null) ids.add(id);
    }
    for (const { role, queue } of ratings) if (role === 'rating') ids.add(queue);
    return [...ids];
  };
}

function entriesOf({ items, ratings, judgements, skips }: Dataset): Entry[] {
  const entries = items.map((item, position): Entry => {
    const task = scramble(item.task ?? item.id);
    return { position, item, task, ratings: [], judgements: [], skips: 0 };
  });
  for (const rating of ratings) entries[rating.item]?.ratings.push(rating);
  for (const judgement of judgements) entries[judgement.item]?.judgements.push(judgement);
  for (const { item } of skips) {
    const entry = entries[item];
    if (entry) entry.skips++;
  }
  entries.sort(
    (a, b) =>
      a.task - b.task ||
      compareNames(a.item.task, b.item.task) ||
      compareNames(a.item.id, b.item.id),
  );
  // Two tasks can share a hash, so they are numbered afresh.
  let task = 0;
  let previous: string | null = null;
  for (const entry of entries) {
    if (entry.item.task === null || entry.item.task !== previous) task++;
    previous = entry.item.task;
    entry.task = task;
  }
  return entries;
}

/** FNV-1a with a final mix, cut to a small integer. */
function scramble(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 2;
}
