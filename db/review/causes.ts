import type { JudgeRef } from '../../core/judges/common.ts';
import { TASK } from '../judges/split.ts';
import type { Connection } from '../sqlite/connection.ts';

export type JudgedQuestion = JudgeRef & { question: string };

export function setCause(
  db: Connection,
  item: number,
  { judge, version, question }: JudgedQuestion,
  { cause, remove }: { cause: string; remove: boolean },
): void {
  db.run(
    remove
      ? 'DELETE FROM error_causes WHERE (item, judge, version, question, cause) = (?, ?, ?, ?, ?)'
      : 'INSERT INTO error_causes VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
    ...[item, judge, version, question, cause],
  );
}

export function causesByItem(db: Connection, { judge, version, question }: JudgedQuestion) {
  const rows = db.tuples<[number, string]>(
    `SELECT item, json_group_array(cause) FROM error_causes
     WHERE judge = ? AND version = ? AND question = ? GROUP BY item`,
    ...[judge, version, question],
  );
  return new Map(rows.map(([item, causes]) => [item, JSON.parse(causes) as string[]]));
}

/** Every cause that has been given to an error of any judge. */
export function listCauses(db: Connection): string[] {
  return db.tuples<[string]>('SELECT DISTINCT cause FROM error_causes ORDER BY cause').flat();
}

/** The task of one item, or of all. An item that names none is in neither part of a split. */
export function listTasks(db: Connection, item: number | null): [item: number, task: string][] {
  return db.tuples(
    `SELECT key, ${TASK} FROM items
     WHERE task IS NOT NULL AND ${item === null ? 'true' : 'key = :item'}`,
    { item },
  );
}
