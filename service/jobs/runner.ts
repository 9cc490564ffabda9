import { setTimeout as pause } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { EndedJob, Job, JobHandle } from '../../core/jobs/job.ts';
import { ConcordError, type Problem } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { type JobRecord, JobTable } from '../../db/jobs/job-table.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { problemOf } from '../runtime/problems.ts';
import type { JobSpec } from './job-spec.ts';
import { isLeaseLive, takeLease } from './lease.ts';
import { JobRecords } from './records.ts';
import { RunningJob } from './running-job.ts';

/** Progress is announced no more often than this, and another process's job looked at. */
const INTERVAL_MS = 200;
const RESULTS_KEPT = 20;

const STUDY_CLOSED: Problem = { code: 'unavailable', message: 'The study was closed first.' };

export type JobWork<Result> = (job: RunningJob<Result>) => Promise<Result>;

interface Entry {
  study: string;
  job: RunningJob;
  /** Never rejects. */
  ended: Promise<unknown>;
}

/** Runs every kind of job, and knows of those that other processes run. */
export class JobRunner {
  private readonly records: JobRecords;
  private readonly studies: OpenStudies;
  private readonly running = new Set<Entry>();
  /** A job may end before its caller has begun to wait for it. */
  private readonly results = new LRUCache<string, EndedJob>({ max: RESULTS_KEPT });
  private readonly announcing = new Set<string>();

  constructor(home: string, studies: OpenStudies) {
    this.records = new JobRecords(home);
    this.studies = studies;
    const seen = new WeakMap<StudyConnection, string>();
    studies.addUser({
      release: async (study) => {
        const own = [...this.running].filter((entry) => entry.study === study);
        for (const { job } of own) job.interrupt(STUDY_CLOSED);
        await Promise.all(own.map(({ ended }) => ended));
      },
      // Another process that dies, or that writes to the home folder, changes nothing in the study.
      onTick: (db) => {
        const now = this.describeOthers(db);
        if (now !== (seen.get(db) ?? '[]')) this.announce(db.path);
        seen.set(db, now);
      },
    });
  }

  /** Runs a job for a caller who waits. They get its result or its error, so no record is left. */
  async run<Result>(db: StudyConnection, spec: JobSpec, work: JobWork<Result>): Promise<Result> {
    return (await this.launch(db, spec, work, false)).outcome;
  }

  /** Starts a job that goes on by itself. If it fails, its record says why until it is dismissed. */
  async start<Result>(db: StudyConnection, spec: JobSpec, work: JobWork<Result>) {
    const { id, outcome } = await this.launch(db, spec, work, true);
    outcome.catch(() => {});
    const handle: JobHandle<Result> = { study: db.path, id };
    return handle;
  }

  /** With the checkpoints, which are for the service alone. */
  list(db: StudyConnection): { job: Job; checkpoint: JsonObject | null; isInStudy: boolean }[] {
    return this.records.of(db).map(({ table, record }) => {
      const own = this.entry(db, record.id)?.job;
      const latest = own?.record ?? record;
      return {
        job: jobOf(db, latest, own),
        checkpoint: latest.checkpoint,
        isInStudy: table.db === db,
      };
    });
  }

  /** Whether any process is running a job of this kind on the study. */
  isRunning(db: StudyConnection, kind: string): boolean {
    return this.list(db).some(({ job }) => job.kind === kind && job.state === 'running');
  }

  async wait(db: StudyConnection, id: string, signal?: AbortSignal): Promise<EndedJob> {
    const own = this.entry(db, id);
    if (own) return own.ended.then(() => endedJobOf(db, own.job));
    const result = this.results.get(db.path + id);
    if (result && this.find(db, id)?.state !== 'running') return result;
    const job = await this.whenStopped(db, id, signal);
    if (job) return { ...job, result: null };
    throw new ConcordError('not-found', 'That job has ended, and left no record.');
  }

  async cancel(db: StudyConnection, id: string, signal?: AbortSignal): Promise<void> {
    const own = this.entry(db, id);
    if (own) {
      own.job.cancel();
      await own.ended;
      return;
    }
    const table = this.records.of(db).find(({ record }) => record.id === id)?.table;
    if (!table) return;
    const isRunning = await table.write(() => {
      const record = table.find(id);
      if (!record || record.state === 'finished') return false;
      const isLive = isLeaseLive(record.lease, db.place.identity);
      if (isLive) table.save({ ...record, isCancelRequested: true });
      else if (table.db === db) table.save({ ...record, state: 'cancelled', lease: null });
      else table.remove(id);
      return isLive;
    });
    this.announce(db.path);
    if (isRunning) await this.whenStopped(db, id, signal);
  }

  /** Call it when something is removed from a study: a title, a path or an error may quote it. */
  forgetText(db: StudyConnection): void {
    this.results.clear();
    for (const { table, record } of this.records.of(db)) {
      if (isLeaseLive(record.lease, db.place.identity)) continue;
      if (table.db !== db) table.remove(record.id);
      else if (record.error) table.save({ ...record, state: 'cancelled', error: null });
    }
    this.records.inHome(db, (table) => table.db.pragma('wal_checkpoint(TRUNCATE)'));
    this.announce(db.path);
  }

  /** Call it once every study has closed. */
  close(): void {
    this.records.close();
  }

  /** Waits for any other job that is doing the same work, then takes the lease and begins. */
  private async launch<Result>(
    db: StudyConnection,
    spec: JobSpec,
    work: JobWork<Result>,
    isDetached: boolean,
  ): Promise<{ id: string; outcome: Promise<Result> }> {
    // A key in the home folder may be a path, which its record has no need to hold.
    const id = `${spec.kind}:${spec.inStudy ? spec.key : contentId(spec.key)}`;
    const take = (table: JobTable) => {
      if (!this.studies.isOpen(db)) throw new ConcordError(STUDY_CLOSED.code, STUDY_CLOSED.message);
      const record = !this.entry(db, id) && takeLease(table, id, spec, db.place.identity);
      return record && { table, record };
    };
    // Whoever closes the study must not stop work that someone else is waiting for.
    const letClose = spec.isRoutine && !spec.signal ? () => {} : this.studies.keepOpen(db.path);
    try {
      for (;;) {
        spec.signal?.throwIfAborted();
        const taken = spec.inStudy
          ? await db.writeWhenFree(() => take(new JobTable(db)))
          : this.records.inHome(db, take);
        if (taken) {
          const job = new RunningJob<Result>(taken.table, taken.record, () =>
            this.announce(db.path),
          );
          return { id, outcome: this.execute(db, spec, job, work, isDetached).finally(letClose) };
        }
        if (spec.inStudy) throw new ConcordError('busy', spec.inStudy.refusal);
        await (this.entry(db, id)?.ended ?? pause(INTERVAL_MS));
      }
    } catch (error) {
      letClose();
      throw error;
    }
  }

  private async execute<Result>(
    db: StudyConnection,
    spec: JobSpec,
    job: RunningJob<Result>,
    work: JobWork<Result>,
    isDetached: boolean,
  ): Promise<Result> {
    const { promise: ended, resolve } = Promise.withResolvers<void>();
    const entry = { study: db.path, job, ended };
    const cancel = () => job.cancel();
    this.running.add(entry);
    spec.signal?.addEventListener('abort', cancel);
    this.announce(db.path);
    try {
      job.result = await work(job);
      await job.end('finished', null, spec.inStudy !== undefined);
      return job.result;
    } catch (error) {
      const { aborted, reason } = job.signal;
      const state = !aborted ? 'failed' : reason.code === 'cancelled' ? 'cancelled' : 'interrupted';
      const cause = aborted ? reason : error;
      const problem = isDetached && state !== 'cancelled' ? problemOf(cause) : null;
      // A job that is cancelled before it has made any progress leaves nothing to carry on from.
      const isHalfDone = spec.checkpoint !== undefined && job.record.total !== null;
      await job.end(state, problem, spec.inStudy !== undefined || problem !== null || isHalfDone);
      throw cause;
    } finally {
      if (isDetached) this.results.set(db.path + job.id, endedJobOf(db, job));
      spec.signal?.removeEventListener('abort', cancel);
      this.running.delete(entry);
      resolve();
    }
  }

  /** For another process's job, of which only its record tells. Undefined once that has gone. */
  private async whenStopped(db: StudyConnection, id: string, signal?: AbortSignal) {
    for (;;) {
      const job = this.find(db, id);
      if (job?.state !== 'running') return job;
      await pause(INTERVAL_MS, null, { signal });
      db.requireOpen();
    }
  }

  private find(db: StudyConnection, id: string): Job | undefined {
    return this.list(db).find(({ job }) => job.id === id)?.job;
  }

  private entry({ path }: StudyConnection, id: string): Entry | undefined {
    return [...this.running].find(({ study, job }) => study === path && job.id === id);
  }

  /** Text that changes whenever a job that is not this runner's does. */
  private describeOthers(db: StudyConnection): string {
    try {
      return JSON.stringify(this.list(db).filter(({ job }) => !this.entry(db, job.id)));
    } catch {
      // The study is damaged, which the next call will report.
      return '[]';
    }
  }

  private announce(study: string): void {
    if (this.announcing.has(study)) return;
    this.announcing.add(study);
    setTimeout(() => {
      this.announcing.delete(study);
      this.studies.feed.publish({ study, topic: 'jobs' });
    }, INTERVAL_MS).unref();
  }
}

function jobOf(db: StudyConnection, record: JobRecord, own?: RunningJob): Job {
  const { checkpoint, lease, isCancelRequested, ...job } = record;
  const isElsewhere = !own && isLeaseLive(lease, db.place.identity);
  const state = job.state === 'running' && !own && !isElsewhere ? 'interrupted' : job.state;
  const { note = null, waiting = null } = own ?? {};
  return { ...job, state, note, waiting, isElsewhere, isResumable: checkpoint !== null };
}

function endedJobOf(db: StudyConnection, job: RunningJob): EndedJob {
  return { ...jobOf(db, job.record, job), result: job.result };
}
