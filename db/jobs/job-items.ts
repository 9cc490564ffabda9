/** The trajectories that a job has left to do. Its record must be in the study. */
import type { ItemRef } from '../items/items.ts';
import type { Connection } from '../sqlite/connection.ts';

const JOB = `(SELECT key FROM jobs WHERE study = '' AND id = ?)`;

export function setJobItems(db: Connection, job: string, items: { key: number }[]): void {
  db.run(`DELETE FROM job_items WHERE job = ${JOB}`, job);
  db.run(
    `INSERT INTO job_items SELECT value, ${JOB} FROM json_each(?)`,
    ...[job, JSON.stringify(items.map(({ key }) => key))],
  );
}

export function listJobItems(db: Connection, job: string): ItemRef[] {
  return db.all(
    `SELECT key, id, step_count AS stepCount FROM job_items JOIN items ON item = key
     WHERE job = ${JOB} ORDER BY id`,
    job,
  );
}

/** False once it is done, or has been removed from the study. */
export function hasJobItem(db: Connection, job: string, item: number): boolean {
  return db.count(`job_items WHERE item = ? AND job = ${JOB}`, item, job) > 0;
}

/** Use it in the write that stores the item's result. */
export function finishJobItem(db: Connection, job: string, item: number): void {
  db.run(`DELETE FROM job_items WHERE item = ? AND job = ${JOB}`, item, job);
}
