import type { JudgeRef } from '../../core/judges/common.ts';
import { type JobStatus, type Limits, limitsSchema } from '../../core/judges/job.ts';
import type { Completion, Usage } from '../../core/judges/llm/completion.ts';
import { ConcordError } from '../../core/util/errors.ts';
import type { ItemRef } from '../items/items.ts';
import type { Connection } from '../sqlite/connection.ts';

type Tally = 'judged' | 'failed' | 'skipped';

/** It replaces the version's earlier job, whose remaining trajectories it may or may not cover. */
export function storeJob(
  db: Connection,
  { judge, version }: JudgeRef,
  { items, skipped, limits }: { items: ItemRef[]; skipped: number; limits: Limits },
): number {
  return db.write(() => {
    db.run('DELETE FROM judge_jobs WHERE judge = ? AND version = ?', judge, version);
    const key = db.run(
      'INSERT INTO judge_jobs (judge, version, limits, total, skipped) VALUES (?, ?, ?, ?, ?)',
      ...[judge, version, JSON.stringify(limits), items.length, skipped],
    );
    for (const item of items) db.run('INSERT INTO judge_job_items VALUES (?, ?)', item.key, key);
    return key;
  });
}

/** The file never says that a job is running: only the process that runs it knows that. */
export function listJobs(db: Connection): JobStatus[] {
  return db
    .all<Omit<JobStatus, 'limits'> & { limits: string }>(
      `SELECT key, judge, version, limits, reason, total, skipped, judged, failed,
              input_tokens AS inputTokens, output_tokens AS outputTokens,
              iif(EXISTS (SELECT 1 FROM judge_job_items WHERE job = key), 'paused', 'finished') AS state
       FROM judge_jobs ORDER BY key`,
    )
    .map((row) => ({ ...row, limits: limitsSchema.parse(JSON.parse(row.limits)) }));
}

export function requireJob(db: Connection, key: number): JobStatus {
  const job = listJobs(db).find((each) => each.key === key);
  if (!job) throw new ConcordError('not-found', 'That job is gone: a later one has replaced it.');
  return job;
}

export function updateJob(db: Connection, key: number, limits: Limits, reason: string | null) {
  db.run(
    'UPDATE judge_jobs SET limits = ?, reason = ? WHERE key = ?',
    JSON.stringify(limits),
    reason,
    key,
  );
}

export function itemsLeft(db: Connection, job: number): ItemRef[] {
  return db.all(
    `SELECT key, id, step_count AS stepCount FROM judge_job_items JOIN items ON item = key
     WHERE job = ? ORDER BY id`,
    job,
  );
}

export function addUsage(db: Connection, job: number, usage: Usage): void {
  db.run(
    `UPDATE judge_jobs SET input_tokens = input_tokens + ?, output_tokens = output_tokens + ?
     WHERE key = ?`,
    ...[usage.inputTokens, usage.outputTokens, job],
  );
}

/** Use it in the write that stores the verdict. */
export function finishItem(db: Connection, job: number, item: number, tally: Tally): void {
  const has = (wanted: Tally) => Number(tally === wanted);
  db.run('DELETE FROM judge_job_items WHERE item = ? AND job = ?', item, job);
  db.run(
    `UPDATE judge_jobs SET judged = judged + ?, failed = failed + ?,
                           skipped = skipped + ?, total = total - ? WHERE key = ?`,
    ...[has('judged'), has('failed'), has('skipped'), has('skipped'), job],
  );
}

export function readCall(db: Connection, item: number, request: string): Completion | undefined {
  const row = db.get<{ completion: string }>(
    'SELECT completion FROM judge_calls WHERE item = ? AND request = ?',
    item,
    request,
  );
  return row && JSON.parse(row.completion);
}

export function storeCall(db: Connection, item: number, request: string, completion: Completion) {
  db.run(
    'INSERT INTO judge_calls VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    ...[item, request, JSON.stringify(completion)],
  );
}

export function dropCall(db: Connection, item: number, request: string): void {
  db.run('DELETE FROM judge_calls WHERE item = ? AND request = ?', item, request);
}
