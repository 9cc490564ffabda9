import { statSync } from 'node:fs';
import type { Backup } from '../../core/contract/backups.ts';
import { ConcordError, type Problem } from '../../core/util/errors.ts';
import { studyBytes } from '../../db/backups/copy.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { RunningJob } from '../jobs/running-job.ts';
import { untilAborted } from '../jobs/until-aborted.ts';
import { runTask } from '../runtime/pool.ts';
import { problemOf } from '../runtime/problems.ts';
import type { BackupFolder } from './backup-folder.ts';

const MINUTE_MS = 60_000;
const INTERVAL_MS = 15 * MINUTE_MS;
/** A study that is larger than this is backed up less often, in proportion. */
const LARGE_BYTES = 500e6;

/** Backs up one open study, one copy at a time. */
export class BackupScheduler {
  /** Why the latest backup failed, if it did. */
  problem: Problem | null = null;
  private readonly jobs: JobRunner;
  private readonly db: StudyConnection;
  private readonly folder: BackupFolder;
  private readonly onChange: () => void;
  /** The first minute belongs to the launch. */
  private lastLook = Date.now();

  /** `onChange` is called after each backup, whether or not it was made. */
  constructor(jobs: JobRunner, db: StudyConnection, folder: BackupFolder, onChange: () => void) {
    this.jobs = jobs;
    this.db = db;
    this.folder = folder;
    this.onChange = onChange;
  }

  /** Starts a backup if the study has changed since the last, and that was long enough ago. */
  onTick(isWanted: () => boolean): void {
    const rest = this.problem ? INTERVAL_MS : MINUTE_MS;
    if (Math.abs(Date.now() - this.lastLook) < rest) return;
    this.lastLook = Date.now();
    try {
      // `take` keeps a failure as `problem`, which the window shows.
      if (!isWanted() || !this.isDue() || this.jobs.isRunning(this.db, 'backup')) return;
      this.take('automatic').catch(() => {});
    } catch (error) {
      this.problem = problemOf(error);
      this.onChange();
    }
  }

  take(reason: 'automatic' | 'manual', signal?: AbortSignal): Promise<Backup> {
    const isRoutine = reason === 'automatic';
    const spec = { kind: 'backup', key: 'study', title: 'Backup', isRoutine, signal };
    // A copy that is being verified no longer reads the study, which need not wait to close.
    return this.jobs.run(this.db, spec, (job) =>
      untilAborted(job.forceSignal, this.copyAndVerify(reason, job).finally(this.onChange)),
    );
  }

  private isDue(): boolean {
    const [last] = this.folder.list();
    if (!last) return true;
    const { size, mtimeMs } = statSync(this.db.path);
    const age = Math.abs(Date.now() - Date.parse(last.takenAt));
    return mtimeMs !== last.studyChangedAt && age >= INTERVAL_MS * Math.max(1, size / LARGE_BYTES);
  }

  private async copyAndVerify(reason: Backup['reason'], job: RunningJob): Promise<Backup> {
    const { db } = this;
    const copyTo = (copy: string) => runTask('backups.copy', { copy }, { db, ...job.control });
    try {
      const changedAt = statSync(db.path).mtimeMs;
      const source = { study: db.path, bytes: studyBytes(db), changedAt, copyTo };
      const backup = await this.folder.add(reason, source);
      this.problem = null;
      return backup;
    } catch (error) {
      job.signal.throwIfAborted();
      const { code, message } = problemOf(error);
      const cause = code === 'damaged' ? `${db.path} is damaged. ${message}` : message;
      this.problem = { code, message: `No backup was made: ${cause}` };
      throw new ConcordError(code, this.problem.message);
    }
  }
}
