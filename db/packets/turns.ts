import type { Assignment } from '../../core/sampling/turns.ts';
import { readPosition } from '../labels/positions.ts';
import type { Connection } from '../sqlite/connection.ts';

export interface PackedTurn extends Assignment {
  queue: string;
  id: string;
}

/** Stands for a rater who has not begun. No one can have this name. */
export const NEWCOMER = '';

function hasAssignments(db: Connection): boolean {
  return db.get('SELECT 1 FROM assignments') !== undefined;
}

export function listPlannedRaters(db: Connection): string[] {
  return db.tuples<[string]>('SELECT DISTINCT rater FROM assignments ORDER BY rater').flat();
}

/** The rater's part of every plan, in order. With no plan, the queue that they would label here. */
export function listTurns(db: Connection, rater: string): PackedTurn[] {
  if (!hasAssignments(db)) {
    return db.all(
      `SELECT queue, item, id, 'rating' AS role FROM queue_items JOIN items ON key = item
       WHERE queue = ? AND step_count IS NOT NULL ORDER BY position`,
      readPosition(db, rater).queue,
    );
  }
  return db.all(
    `SELECT queue, item, items.id, role FROM queues
     JOIN assignments ON queue = queues.id AND rater = ? JOIN items ON key = item
     WHERE step_count IS NOT NULL ORDER BY queues.rowid, position`,
    rater,
  );
}

/** The queues that those turns are in. */
export function listOwnQueues(db: Connection, rater: string): string[] {
  if (!hasAssignments(db)) return [readPosition(db, rater).queue];
  return db
    .tuples<[string]>(
      `SELECT id FROM queues
       WHERE EXISTS (SELECT 1 FROM assignments WHERE queue = queues.id AND rater = ?)`,
      rater,
    )
    .flat();
}

export function listRepeatedItems(db: Connection): string[] {
  return db
    .tuples<[string]>(
      `SELECT DISTINCT id FROM assignments JOIN items ON key = item WHERE role = 'repeat'`,
    )
    .flat();
}

/** Whatever a transcript might call the agent that made it. */
export function listAgentNames(db: Connection): string[] {
  return db
    .tuples<[string]>(
      `SELECT DISTINCT name.value
       FROM (SELECT DISTINCT json_array(base_run, metadata ->> 'model', metadata ->> 'agent') AS names
             FROM items), json_each(names) AS name
       WHERE name.type = 'text'`,
    )
    .flat();
}
