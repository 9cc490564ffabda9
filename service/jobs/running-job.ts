import type { JobState } from '../../core/jobs/job.ts';
import { CANCELLED, ConcordError, type Problem } from '../../core/util/errors.ts';
import type { JobRecord, JobTable, Lease } from '../../db/jobs/job-table.ts';
import type { Checkpoint } from './job-spec.ts';
import { LEASE_MS, releaseLease } from './lease.ts';

const HEARTBEAT_MS = 1000;

const LEASE_LOST: Problem = { code: 'busy', message: 'Another process has taken this job over.' };

/** A job that this process holds the lease of. It is what the job's work is given. */
export class RunningJob<Result = unknown> {
  record: JobRecord;
  note: string | null = null;
  waiting: string | null = null;
  /** What the work has achieved so far. It stays in memory, since it may quote the study. */
  result: Result | null = null;
  private readonly table: JobTable;
  private readonly lease: Lease;
  private readonly onChange: () => void;
  private readonly stopping = new AbortController();
  private readonly forcing = new AbortController();
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS).unref();

  constructor(table: JobTable, record: JobRecord & { lease: Lease }, onChange: () => void) {
    this.table = table;
    this.record = record;
    this.lease = record.lease;
    this.onChange = onChange;
  }

  get id(): string {
    return this.record.id;
  }

  /** Aborts when the work must stop. It then throws, unless it is complete. */
  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  /** Aborts when there is not even time to finish what is under way, such as a paid call. */
  get forceSignal(): AbortSignal {
    return this.forcing.signal;
  }

  /** What a task in the pool takes, so that it stops with the job and reports its progress. */
  get control() {
    return { signal: this.signal, progress: this.progress.bind(this) };
  }

  progress(done: number, total: number | null, note: string | null = null): void {
    this.record = { ...this.record, done, total };
    this.note = note;
    this.onChange();
  }

  /** Says what holds the job up, or with null that nothing does. */
  setWaiting(reason: string | null): void {
    if (reason !== this.waiting) this.onChange();
    this.waiting = reason;
  }

  /** Throws if another process has taken the job over. Call it before each write. */
  requireLease(): Pick<JobRecord, 'isCancelRequested'> {
    const stored = this.table.heldBy(this.id, this.lease);
    if (stored) return { isCancelRequested: stored.isCancelRequested === 1 };
    this.interrupt(LEASE_LOST);
    throw new ConcordError(LEASE_LOST.code, LEASE_LOST.message);
  }

  /**
   * For a job that is recorded in its study: commits what `write` does together with the checkpoint
   * and progress that it returns, and only while this process holds the lease.
   */
  async commit(write: () => Checkpoint): Promise<void> {
    await this.save(write);
    this.onChange();
  }

  cancel(): void {
    this.stopping.abort(new ConcordError(CANCELLED.code, CANCELLED.message));
  }

  interrupt({ code, message }: Problem): void {
    this.stopping.abort(new ConcordError(code, message));
    this.forcing.abort(this.signal.reason);
  }

  /** Gives up the lease, and leaves the record as it ended or removes it. */
  async end(state: JobState, error: Problem | null, isKept: boolean): Promise<void> {
    clearInterval(this.heartbeat);
    this.record = { ...this.record, state, error, lease: null };
    this.note = this.waiting = null;
    try {
      await this.table.write(() => {
        this.requireLease();
        if (isKept) this.table.save(this.record);
        else this.table.remove(this.id);
      });
    } catch {
      // The disk is full or the record is another's. With no live lease, ours reads as interrupted.
    }
    releaseLease(this.lease);
    this.onChange();
  }

  private async save(changes: () => Partial<JobRecord>): Promise<void> {
    const saved = await this.table.write(() => {
      const { isCancelRequested } = this.requireLease();
      const lease = { ...this.lease, expiresAt: Date.now() + LEASE_MS };
      const record = { ...this.record, ...changes(), lease, isCancelRequested };
      this.table.save(record);
      return record;
    });
    // A heartbeat's write may end after the job has.
    if (this.record.state === 'running') this.record = saved;
  }

  /** It writes only when it has to, since a write to a study is flushed to the disk. */
  private async beat(): Promise<void> {
    try {
      if (this.requireLease().isCancelRequested) this.cancel();
      const { done, lease } = this.table.find(this.id) ?? {};
      const isExpiring = (lease?.expiresAt ?? 0) - Date.now() < (2 / 3) * LEASE_MS;
      if (isExpiring || done !== this.record.done) await this.save(() => ({}));
    } catch {
      // The next beat tries again, and the work's own writes report a fault that lasts.
    }
  }
}
