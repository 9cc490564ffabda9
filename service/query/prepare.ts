/** The side of a query that runs on the service's thread. `resolve.ts` has the worker's. */

import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import { RATING_TOPICS } from '../../core/changes/topics.ts';
import { isEverything, type Query } from '../../core/query/query.ts';
import { type RevisionName, readRevisions } from '../../db/changes/revisions.ts';
import { lastKey } from '../../db/items/items.ts';
import { countExposures } from '../../db/labels/exposures.ts';
import { listKeysInOrder } from '../../db/library/library.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { recorded } from '../access/record-exposures.ts';
import { Viewer } from '../access/viewer.ts';
import type { Call } from '../runtime/dispatcher.ts';
import { LANES } from '../runtime/lanes.ts';
import { runTask } from '../runtime/pool.ts';
import type { Found, PreparedQuery, QueryRequest } from './resolve.ts';
import { isIndexed } from './search.ts';

type Find = () => Promise<Omit<Found, 'name'>>;

/** A list's rows and facets are asked for at once and share one task, so no one call cancels it. */
const found = new LRUCache<string, Found, Find>({
  max: 16,
  ignoreFetchAbort: true,
  fetchMethod: async (name, _, { context: find }) => ({ name, ...(await find()) }),
});

function findOnce(db: StudyConnection, what: unknown, topics: readonly RevisionName[], find: Find) {
  const revisions = readRevisions(db);
  const name = JSON.stringify([db.openingId, what, topics.map((topic) => revisions[topic])]);
  return found.forceFetch(name, { context: find });
}

/** A thread takes as long to start as it does to read about this many transcripts. */
const ITEMS_WORTH_A_THREAD = 20_000;

/** Decompressing every transcript is slow, so several threads share it. */
async function scan(db: StudyConnection, search: string): Promise<Int32Array> {
  const wanted = Math.ceil((lastKey(db) + 1) / ITEMS_WORTH_A_THREAD);
  const parts = Math.min(wanted, availableParallelism(), LANES.interactive.threads - 1);
  const shares = await Promise.all(
    Array.from({ length: parts }, (_, part) =>
      runTask('query.scan', { search, part, parts }, { db }),
    ),
  );
  return Int32Array.from(shares.flatMap((keys) => [...keys]));
}

/** Finds the parts that can take seconds, each on a thread where it holds up no other list. */
async function prepare(db: StudyConnection, query: Query): Promise<PreparedQuery> {
  const { search, cell } = query;
  // No topic counts exposures, and only the figures on anchoring depend on them.
  const revealed = cell?.selection.kind === 'anchoring' ? countExposures(db) : null;
  const [searched, inCell] = await Promise.all([
    search.trim() === '' || isIndexed(db, search)
      ? undefined
      : findOnce(db, search, ['items'], async () => ({
          keys: await scan(db, search),
          reveals: [],
        })),
    cell &&
      findOnce(db, [cell, revealed], RATING_TOPICS, () => runTask('report.cell', cell, { db })),
  ]);
  return { ...query, searched, inCell };
}

type Unprepared = Omit<QueryRequest, 'query'> & { query: Query };

/** The same request, ready for a task that makes a `ResolvedQuery` of it. */
export async function prepared<Request extends Unprepared>(db: StudyConnection, request: Request) {
  const { query, rater, reveal } = request;
  // Even the error for a cell that is gone would tell a blind rater something.
  if (query.cell && rater !== null) new Viewer(db, rater, reveal).requireReveal();
  return { ...request, query: await prepare(db, query) };
}

/**
 * The items that a query chooses, and what being chosen gives away. For a rater, it refuses what
 * they may not see. Whoever then shows the items or acts on them records that exposure.
 */
export async function resolveQuery(
  request: Unprepared,
  { db, signal }: Pick<Call, 'db' | 'signal'>,
): Promise<Omit<Found, 'name'>> {
  // Most commands take the whole study, and need not wait for a thread to start.
  if (isEverything(request.query))
    return { keys: Int32Array.from(listKeysInOrder(db)), reveals: [] };
  return recorded(db, await runTask('query.resolve', await prepared(db, request), { db, signal }));
}
