import { type BigIntStats, realpathSync, statSync } from 'node:fs';

/** How a study's path can stop leading to the file that was opened. */
export type Displacement = 'gone' | 'replaced' | 'overwritten' | 'log-removed';

/** SQLite keeps the newest commits in the first of these, until it folds them into the study. */
export const SIDE_FILES = ['-wal', '-shm'];

/** A file on a drive that was unplugged, or in a folder that was locked, is as good as gone. */
function find(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function fileIdentity({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

function stampOf(stats: BigIntStats | undefined): string {
  return `${stats?.size}:${stats?.mtimeNs}`;
}

/**
 * Where an open study is. SQLite holds its files by handle, and would go on committing to them
 * after they have been moved, replaced or deleted.
 */
export class StudyPlace {
  /** With links followed, since that is where SQLite puts its side files. */
  readonly file: string;
  readonly identity: string;
  private readonly path: string;
  private displacement: Displacement | null = null;
  private hadLog = false;
  /** The study and its log as they were last seen, if the log was empty. */
  private atRest: { study: string; log: string } | null = null;

  constructor(path: string) {
    this.path = path;
    this.file = realpathSync(path);
    this.identity = fileIdentity(statSync(path, { bigint: true }));
  }

  /** Once displaced, always so: others may have used the file meanwhile. */
  look(): Displacement | null {
    this.displacement ??= this.compare();
    return this.displacement;
  }

  /** Changes with each commit by any process. Null when the study file holds them all. */
  logStamp(): string | null {
    const log = this.findLog();
    return log?.size ? stampOf(log) : null;
  }

  private findLog(): BigIntStats | undefined {
    return find(`${this.file}-wal`);
  }

  private compare(): Displacement | null {
    // The log is seen on both sides of the study, as another process may commit in between.
    const [logBefore, study, log] = [this.findLog(), find(this.path), this.findLog()];
    if (!study) return 'gone';
    if (fileIdentity(study) !== this.identity) return 'replaced';
    if (this.hadLog && !log) return 'log-removed';
    // SQLite changes the study only by way of the log, so this was a copy over the same file.
    if (this.atRest?.log === stampOf(log) && this.atRest.study !== stampOf(study)) {
      return 'overwritten';
    }
    this.hadLog = log !== undefined;
    this.atRest =
      logBefore?.size === 0n ? { study: stampOf(study), log: stampOf(logBefore) } : null;
    return null;
  }
}
