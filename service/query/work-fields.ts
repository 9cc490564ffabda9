/** The fields that say how people have worked through the study: progress, tags and queues. */
import { RATING_TOPICS } from '../../core/changes/topics.ts';
import { ALL_QUEUE, HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import { IMPORTED_LABELS } from '../../core/reports/data/facets.ts';
import { listTags } from '../../db/items/tags.ts';
import { listQueueOrigins } from '../../db/labels/queues.ts';
import { listFlagged, listLabelled, listQueueMembers } from '../../db/library/library.ts';
import type { Catalog } from './catalog.ts';
import { namedValues, PLAIN_FIELD, type QueryField, unionOf, valuesFrom } from './field.ts';

const PILLS = { ...PLAIN_FIELD, look: 'pills' } as const;

const PROGRESS = new Map([
  ['open', 'Not labelled'],
  ['labelled', 'Labelled'],
  ['skipped', 'Skipped'],
  ['conflict', 'Labels conflict'],
  ['flagged', 'Flagged'],
]);

export function progressFields(catalog: Catalog, rater: string | null): QueryField[] {
  const { db } = catalog;
  function load() {
    if (rater === null) {
      const labelled = valuesFrom(listLabelled(db).map((key) => [key, 'labelled']));
      return labelled.map(([state = 'open']) => [state]);
    }
    return unionOf([
      catalog.labelStatesOf(rater, 'rating').map((labelState) => [labelState?.state ?? 'open']),
      valuesFrom(listFlagged(db, rater).map((key) => [key, 'flagged'])),
    ]);
  }
  return [
    {
      ...PILLS,
      ...namedValues(rater === null ? new Map([...PROGRESS].slice(0, 2)) : PROGRESS),
      id: 'progress',
      name: rater === null ? 'Progress' : 'Your progress',
      values: () => catalog.remember(['progress', rater], RATING_TOPICS, load),
    },
  ];
}

export function tagFields(catalog: Catalog, rater: string | null): QueryField[] {
  const tags = catalog.remember(['tags'], ['tags'], () => listTags(catalog.db));
  const reader = (own: boolean) => () =>
    catalog.remember(['tags', rater, own], ['tags'], () =>
      valuesFrom(tags.filter(([, by]) => (by === rater) === own).map(([key, , tag]) => [key, tag])),
    );
  const others: Omit<QueryField, 'id' | 'name'> = {
    ...PILLS,
    reveals: ['labels'],
    values: reader(false),
  };
  if (rater === null) return [{ ...others, id: 'tag', name: 'Tags' }];
  const own: QueryField = { ...PILLS, id: 'tag', name: 'Your tags', values: reader(true) };
  if (tags.every(([, by]) => by === rater)) return [own];
  return [own, { ...others, id: 'others-tag', name: 'Others’ tags' }];
}

/** For a rater, queues that give something away are a field apart, so that the rest need no reveal. */
export function queueFields(catalog: Catalog, rater: string | null): QueryField[] {
  const { db } = catalog;
  const all = listQueueOrigins(db);
  const fieldOf = (id: string, name: string, queues: typeof all): QueryField => ({
    ...PLAIN_FIELD,
    ...namedValues(new Map(queues.map((queue) => [queue.id, queue.name]))),
    id,
    name,
    reveals: [...new Set(queues.flatMap(({ reveals }) => reveals))],
    revealsOf: (value) => queues.find((queue) => queue.id === value)?.reveals,
    values: () =>
      catalog.remember(['queues', id, rater === null], ['queues'], () =>
        valuesFrom(
          queues.flatMap((queue) =>
            listQueueMembers(db, queue.id).map((key) => [key, queue.id] as const),
          ),
        ),
      ),
  });
  if (rater === null) return [{ ...fieldOf('queue', 'Queue', all), nameOfNone: IMPORTED_LABELS }];
  const made = all.filter(({ id }) => id !== ALL_QUEUE && id !== HAND_PICKED_QUEUE);
  return [...Map.groupBy(made, ({ reveals }) => reveals.length > 0)].map(([reveals, queues]) =>
    reveals ? fieldOf('review-queue', 'Review queue', queues) : fieldOf('queue', 'Queue', queues),
  );
}
