import { fieldId } from '../../core/contract/library.ts';
import { ALL_QUEUE, HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import type { Metadata } from '../../core/model/trajectory.ts';
import { listTags } from '../../db/items/tags.ts';
import { listQueueOrigins } from '../../db/labels/queues.ts';
import { type ItemPart, listQueueMembers, readRequest } from '../../db/library/library.ts';
import type { Catalog } from './catalog.ts';
import { NONE, type QueryField, valuesFrom } from './field.ts';
import { realNamesIn } from './run-names.ts';

/** Beyond these, a cell would only be cut off. */
const MAX_TEXT = 300;

const ENDINGS: Record<string, string> = {
  finished: 'Finished',
  early: 'No final answer',
  error: 'Broke off',
};

const plain = {
  group: 'Trajectory',
  reveals: [],
  look: 'text',
  isFacet: true,
} satisfies Partial<QueryField>;

/** What a log says of a trajectory, and how raters have filed it. */
export function itemFields(catalog: Catalog, rater: string, reveal: boolean): QueryField[] {
  const { db } = catalog;
  const valuesIn = (name: ItemPart) => () =>
    catalog.remember(['values', name], [], () =>
      catalog.part(name).map((text): readonly string[] => (text === null ? NONE : [text])),
    );
  const { slowColumns } = catalog;
  return [
    {
      ...plain,
      id: 'run',
      name: 'Run',
      values: valuesIn('run'),
      nameOf: (run) => (reveal && realNamesIn(catalog).get(run)) || run,
      cell: ({ run }) => (run === null ? [] : [{ text: run }]),
    },
    {
      ...plain,
      id: 'task',
      name: 'Task',
      values: valuesIn('task'),
      ranks: () => slowColumns.task.result,
      cell: ({ task, trial }) => [{ text: trial ? `${task} · ${trial}` : task }],
    },
    {
      ...plain,
      id: 'request',
      name: 'Request',
      isFacet: false,
      values: valuesIn('request'),
      ranks: () => slowColumns.request.result,
      cell: ({ key }) => [{ text: readRequest(db, key) }],
    },
    {
      ...plain,
      id: 'steps',
      name: 'Steps',
      look: 'number',
      isFacet: false,
      values: valuesIn('steps'),
      ranks: () => slowColumns.steps.result,
      cell: ({ stepCount }) => (stepCount === null ? [] : [{ text: String(stepCount) }]),
    },
    {
      ...plain,
      id: 'ending',
      name: 'Ending',
      // An error is often logged only in a field that a blind rater may not see.
      reveals: ['revealing'],
      values: valuesIn('ending'),
      nameOf: (ending) => ENDINGS[ending] ?? ending,
    },
    { ...plain, id: 'tool', name: 'Tools called', values: () => slowColumns.tools.result },
    ...tagFields(catalog, rater),
    ...queueFields(catalog),
    ...metadataFields(catalog, 'metadata'),
    ...metadataFields(catalog, 'revealing'),
  ];
}

function tagFields(catalog: Catalog, rater: string): QueryField[] {
  const tags = catalog.remember(['tags'], ['tags'], () => listTags(catalog.db));
  const reader = (own: boolean) => () =>
    catalog.remember(['tags', rater, own], ['tags'], () =>
      valuesFrom(tags.filter(([, by]) => (by === rater) === own).map(([key, , tag]) => [key, tag])),
    );
  const shared = { ...plain, look: 'pills' } as const;
  const own: QueryField = { ...shared, id: 'tag', name: 'Your tags', values: reader(true) };
  if (tags.every(([, by]) => by === rater)) return [own];
  const others = { id: 'others-tag', name: 'Others’ tags', values: reader(false) };
  return [own, { ...shared, ...others, reveals: ['labels'] }];
}

/** Queues that give something away are a field apart, so that the rest need no reveal. */
function queueFields(catalog: Catalog): QueryField[] {
  const made = listQueueOrigins(catalog.db).filter(
    ({ id }) => id !== ALL_QUEUE && id !== HAND_PICKED_QUEUE,
  );
  return [...Map.groupBy(made, ({ reveals }) => reveals.length > 0)].map(([telling, queues]) => ({
    ...plain,
    id: telling ? 'review-queue' : 'queue',
    name: telling ? 'Review queue' : 'Queue',
    reveals: [...new Set(queues.flatMap(({ reveals }) => reveals))],
    values: () =>
      catalog.remember(['queues', telling], ['queues'], () =>
        valuesFrom(
          queues.flatMap(({ id }) =>
            listQueueMembers(catalog.db, id).map((key) => [key, id] as const),
          ),
        ),
      ),
    nameOf: (id) => queues.find((queue) => queue.id === id)?.name ?? id,
  }));
}

function metadataFields(catalog: Catalog, part: 'metadata' | 'revealing'): QueryField[] {
  const all = catalog.remember([part], [], () =>
    catalog.part(part).map((text): Metadata => JSON.parse(text ?? '{}')),
  );
  const numeric = all.derive('keys', () => {
    const keys = new Map<string, boolean>();
    for (const metadata of all.kinds) {
      for (const [key, value] of Object.entries(metadata)) {
        keys.set(key, typeof value === 'number' && keys.get(key) !== false);
      }
    }
    return [...keys].sort(([a], [b]) => a.localeCompare(b));
  });
  return numeric.map(([key, isNumber]) => {
    const given = () =>
      all.derive(`given ${key}`, () =>
        all
          .map((metadata) => (Object.hasOwn(metadata, key) ? (metadata[key] ?? null) : null))
          .merged(),
      );
    return {
      id: fieldId[part](key),
      name: key.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase()),
      group: part === 'metadata' ? 'From the log' : 'Revealing, from the log',
      reveals: part === 'metadata' ? [] : ['revealing'],
      look: isNumber ? 'number' : 'text',
      isFacet: true,
      values: () => given().derive('values', () => given().map(metadataValues)),
      nameOf: (value) => value.slice(0, MAX_TEXT),
      ranks: isNumber
        ? () =>
            given().derive('ranks', () =>
              given().map((value) => (typeof value === 'number' ? value : null)),
            )
        : undefined,
    };
  });
}

function metadataValues(value: Metadata[string] | null): readonly string[] {
  if (value === null) return NONE;
  return Array.isArray(value) ? [...new Set(value)] : [String(value)];
}
