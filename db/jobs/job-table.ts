import { z } from 'zod';
import { JOB_STATES } from '../../core/jobs/job.ts';
import { ERROR_CODES } from '../../core/util/errors.ts';
import { jsonSchema } from '../../core/util/json.ts';
import { jobsTable } from '../migrations/004-jobs.ts';
import { Connection } from '../sqlite/connection.ts';
import { StudyConnection } from '../sqlite/study-connection.ts';

/** A process's claim to a job. */
const leaseSchema = z.object({
  token: z.string(),
  host: z.string(),
  pid: z.int().positive(),
  /** The identity of the study's file. A copy, such as a backup, has the record but not the job. */
  file: z.string(),
  expiresAt: z.number(),
});

const flag = z.number().transform(Boolean);

const recordSchema = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  isRoutine: flag,
  state: z.enum(JOB_STATES),
  done: z.number(),
  total: z.number().nullable(),
  error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }).nullable(),
  checkpoint: z.record(z.string(), jsonSchema).nullable(),
  lease: leaseSchema.nullable(),
  isCancelRequested: flag,
});

export type Lease = z.infer<typeof leaseSchema>;
export type JobRecord = z.infer<typeof recordSchema>;

const parsed = (column: string) => `'${column}', json(iif(json_valid(${column}), ${column}, NULL))`;
const RECORD = `json_object('id', id, 'kind', kind, 'title', title, 'state', state,
  'isRoutine', is_routine, 'done', done, 'total', total, 'isCancelRequested', cancel_requested,
  ${['error', 'checkpoint', 'lease'].map(parsed)}) AS record`;

const asJson = (value: object | null) => value && JSON.stringify(value);

/** The file of job records in the home folder, which all of a user's processes share. */
export function openJobFile(path: string): Connection {
  const db = new Connection(path);
  // A power cut may lose its last changes, which is better than a flush for every report.
  db.script('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
  db.script(jobsTable);
  return db;
}

/** One study's job records, in the study itself or in the home folder's file. */
export class JobTable {
  readonly db: Connection;
  private readonly study: string;

  constructor(db: Connection, study = '') {
    this.db = db;
    this.study = study;
  }

  /** A study's lock may be held for long. The home folder's never is. */
  async write<Result>(work: () => Result): Promise<Result> {
    return this.db instanceof StudyConnection ? this.db.writeWhenFree(work) : this.db.write(work);
  }

  /** Oldest first. A record that makes no sense, as in a study from elsewhere, is left out. */
  list(id: string | null = null): JobRecord[] {
    return this.db
      .all<{ record: string }>(
        `SELECT ${RECORD} FROM jobs WHERE study = ? AND id = coalesce(?, id) ORDER BY key`,
        ...[this.study, id],
      )
      .flatMap(({ record }) => recordSchema.safeParse(JSON.parse(record)).data ?? []);
  }

  find(id: string): JobRecord | undefined {
    return this.list(id)[0];
  }

  /** Undefined unless this lease is the job's. It is asked before every write, so it parses little. */
  heldBy(id: string, { token }: Lease): { isCancelRequested: number } | undefined {
    return this.db.get(
      `SELECT cancel_requested AS isCancelRequested FROM jobs
       WHERE study = ? AND id = ? AND lease ->> 'token' = ?`,
      ...[this.study, id, token],
    );
  }

  /** A record that is already there keeps its key, and with it the items that it has left. */
  save(job: JobRecord): void {
    this.db.run(
      `INSERT INTO jobs (study, id, kind, title, is_routine, state, done, total, error, checkpoint,
                         lease, cancel_requested)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET title = excluded.title, is_routine = excluded.is_routine,
         state = excluded.state, done = excluded.done, total = excluded.total,
         error = excluded.error, checkpoint = excluded.checkpoint, lease = excluded.lease,
         cancel_requested = excluded.cancel_requested`,
      ...[this.study, job.id, job.kind, job.title, Number(job.isRoutine), job.state],
      ...[job.done, job.total, asJson(job.error), asJson(job.checkpoint), asJson(job.lease)],
      Number(job.isCancelRequested),
    );
  }

  remove(id: string): void {
    this.db.run('DELETE FROM jobs WHERE study = ? AND id = ?', this.study, id);
  }
}
