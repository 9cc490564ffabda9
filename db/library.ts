import type { Standing, StandingRating } from '../core/standing.ts';
import { HAND_PICKED_QUEUE } from '../core/study.ts';
import type { Metadata } from '../core/trajectory.ts';
import { type SettledAnswer, settleAnswers } from '../core/verdict.ts';
import type { Connection } from './connection.ts';
import type { ItemRef } from './items.ts';
import { IS_COUNTED } from './labels.ts';
import { sharedParser } from './shared-parser.ts';
import type { JudgeVersion } from './verdicts.ts';

/** Each differs after any change to its subject, by any connection. */
export type Revisions = Record<'items' | 'ratings' | 'tags' | 'queues', number | string>;

export function readRevisions(db: Connection): Revisions {
  // A queue's items go only when the items themselves do, and the built-in queues are not listed.
  const revisions = db.get<Revisions>(
    `SELECT items || ' ' || coalesce((SELECT max(key) FROM items), 0) AS items, tags,
            concat_ws(' ', ratings, (SELECT max(key) FROM label_events), '/', (SELECT max(key) FROM verdicts),
              (SELECT group_concat(concat_ws(' ', rater, queue, cursor, item)) FROM seats)) AS ratings,
            (SELECT count(*) FROM queue_items
                WHERE queue IN (SELECT id FROM queues WHERE reason <> 'all' AND id <> ?)) AS queues
     FROM revisions`,
    HAND_PICKED_QUEUE,
  );
  if (!revisions) throw new Error('the study has no revisions');
  return revisions;
}

export interface ListedItem extends ItemRef {
  /** In the default order. */
  position: number;
  run: string | null;
  task: string;
  trial: string;
  tools: string[];
  metadata: Metadata;
  revealing: Metadata;
}

/** By run, then by task. It reads no transcript. */
export function loadListedItems(db: Connection): ListedItem[] {
  const [names, fields] = [sharedParser<string[]>(), sharedParser<Metadata>()];
  type Row = [number, string, number | null, string | null, string, string, string, string, string];
  // Reading rows in the file's order, and their places from an index, saves seeking for each.
  const [order, rows] = db.read(() => [
    db.tuples<[number]>('SELECT key FROM items ORDER BY run NULLS LAST, sort_key, key'),
    db.tuples<Row>(
      `SELECT key, id, step_count, run, iif(run IS NULL, id, task), trial, tools, metadata, revealing
       FROM items`,
    ),
  ]);
  const positions = new Map(order.map(([key], position) => [key, position]));
  const items = new Array<ListedItem>(rows.length);
  for (const [key, id, stepCount, run, task, trial, tools, metadata, revealing] of rows) {
    const position = positions.get(key) ?? 0;
    items[position] = {
      key,
      id,
      stepCount,
      position,
      run,
      task,
      trial,
      tools: names(tools),
      metadata: fields(metadata),
      revealing: fields(revealing),
    };
  }
  return items;
}

export function readRequest(db: Connection, item: number): string {
  return (
    db.get<{ request: string }>('SELECT request FROM items WHERE key = ?', item)?.request ?? ''
  );
}

export function listRequests(db: Connection): [item: number, request: string][] {
  return db.tuples('SELECT key, request FROM items');
}

export function listQueueMembers(db: Connection, queue: string): number[] {
  return db.tuples<[number]>('SELECT item FROM queue_items WHERE queue = ?', queue).flat();
}

export interface ListedStanding {
  item: number;
  rater: string;
  role: 'rating' | 'adjudication';
  state: Standing['state'];
  flagged: boolean;
  ratings: StandingRating[];
}

/** Those on one item, those of one rater, those with a flag, or all. */
export function listStandings(
  db: Connection,
  of: { item: number } | { rater: string } | 'flagged' | 'all',
): ListedStanding[] {
  const parse = sharedParser<StandingRating[]>();
  const where =
    typeof of === 'string'
      ? { flagged: 'flagged', all: 'true' }[of]
      : 'item' in of
        ? 'item = :item'
        : 'rater = :rater';
  return db
    .tuples<[number, string, ListedStanding['role'], Standing['state'], number, string]>(
      `SELECT item, rater, role, state, flagged, ratings FROM standings
       WHERE ${where} AND ${IS_COUNTED}`,
      typeof of === 'string' ? {} : of,
    )
    .map(([item, rater, role, state, flagged, ratings]) => ({
      item,
      rater,
      role,
      state,
      flagged: flagged === 1,
      ratings: parse(ratings),
    }));
}

/** A judge's answers, by item: on one of them, or on all. */
export function listAnswers(
  db: Connection,
  { judge, version }: JudgeVersion,
  item: number | null,
): [item: number, answers: SettledAnswer[]][] {
  return db
    .tuples<[number, string]>(
      `SELECT item, '[' || group_concat(answers) || ']' FROM verdicts INDEXED BY verdicts_by_item
       WHERE judge = :judge AND version = :version AND ${item === null ? 'true' : 'item = :item'}
       GROUP BY item`,
      { judge, version, item },
    )
    .map(([key, runs]) => [key, settleAnswers(JSON.parse(runs).flat())]);
}
