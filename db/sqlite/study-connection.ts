import { randomUUID } from 'node:crypto';
import { type BigIntStats, existsSync, rmSync } from 'node:fs';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { ConcordError, systemCodeOf } from '../../core/util/errors.ts';
import { type Bindings, Connection, LOCK_PATIENCE_MS } from './connection.ts';
import { type Displacement, fileIdentity, SIDE_FILES, StudyPlace } from './study-place.ts';

const LONG_WRITE_MS = 50;
const GAP_MS = 2;
const RETRY_MS = 1;

const WHAT_HAPPENED: Record<Displacement, string> = {
  gone: 'was moved, renamed or deleted while it was open',
  replaced: 'was replaced by another file while it was open',
  overwritten: 'was overwritten by another program while it was open',
  'log-removed': 'lost the “-wal” file beside it while it was open',
};

export function displacedError(path: string, how: Displacement): ConcordError {
  return new ConcordError(
    'displaced',
    `${path} ${WHAT_HAPPENED[how]}. Nothing more is saved until you open the study again.`,
  );
}

const isLocked = (error: unknown) => systemCodeOf(error).startsWith('SQLITE_BUSY');

function sleep(milliseconds: number): void {
  if (milliseconds > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

const open = new Set<StudyConnection>();

/** Locks belong to the whole process, so a worker must know what the service's thread has open. */
let openInService: string[] = [];

export function noteOpenInService(files: string[]): void {
  openInService = files;
}

export function listOpenFiles(): string[] {
  return [...openInService, ...[...open].map(({ place }) => place.identity)];
}

export function isOpenHere(file: BigIntStats): boolean {
  return listOpenFiles().includes(fileIdentity(file));
}

/** The connection that writes a study. It commits only to a file that is still where it was. */
export class StudyConnection extends Connection {
  readonly place: StudyPlace;
  readonly isReadOnly: boolean;
  readonly openingId = randomUUID();
  /** SQLite makes side files even to read, and cannot clear them up without writing. */
  private readonly leavesSideFiles: boolean;
  private gapEnds = 0;
  private lastWaiting: Promise<void> | undefined;

  constructor(path: string, { readonly = false } = {}) {
    super(path, { readonly, fileMustExist: true });
    this.place = new StudyPlace(path);
    this.isReadOnly = readonly;
    this.leavesSideFiles = readonly && !existsSync(`${this.place.file}-wal`);
    open.add(this);
  }

  override write<Result>(work: () => Result, patienceMs = LOCK_PATIENCE_MS): Result {
    if (this.inTransaction) return work();
    this.requireInPlace();
    const result = this.takeTurn(work, patienceMs);
    this.requireInPlace();
    return result;
  }

  /**
   * As `write`, but while another process has the lock, this thread is free for other work. Writes
   * that wait keep their order, so that a draft cannot land after its label.
   */
  async writeWhenFree<Result>(work: () => Result): Promise<Result> {
    const deadline = performance.now() + LOCK_PATIENCE_MS;
    const earlier = this.lastWaiting;
    const { promise: turn, resolve: endTurn } = Promise.withResolvers<void>();
    this.lastWaiting = turn;
    try {
      if (earlier) await earlier;
      for (;;) {
        this.requireOpen();
        try {
          return this.write(work, 0);
        } catch (error) {
          if (!isLocked(error) || performance.now() > deadline) throw error;
        }
        // Each try has itself waited a moment for the lock, so this does not spin.
        await letOthersRun();
      }
    } finally {
      if (this.lastWaiting === turn) this.lastWaiting = undefined;
      endTurn();
    }
  }

  /** Resolves once every write that is waiting for the lock has committed or failed. */
  async whenWritten(): Promise<void> {
    await this.lastWaiting;
  }

  override run(sql: string, ...bindings: Bindings): number {
    if (this.inTransaction) return super.run(sql, ...bindings);
    return this.write(() => super.run(sql, ...bindings));
  }

  requireOpen(): void {
    if (!open.has(this)) throw new ConcordError('unavailable', 'The study was closed first.');
    this.requireInPlace();
  }

  /** Folds the log into the study file, unless someone is using either for longer than this. */
  settle(patienceMs = 0): void {
    this.waitForLocks(patienceMs);
    try {
      this.pragma('wal_checkpoint(TRUNCATE)');
    } catch {
      // The commits are safe in the log, and the next write reports whatever is wrong.
    } finally {
      this.waitForLocks(LOCK_PATIENCE_MS);
    }
    this.place.look();
  }

  override close(): void {
    if (!open.delete(this)) return;
    const { place } = this;
    const how = place.look();
    // SQLite would abandon the log, and with it the last labels. Its handle follows a moved file.
    if (how !== null && how !== 'overwritten') this.settle(LOCK_PATIENCE_MS);
    super.close();
    // A log that was left under this name would be played into the next file to take it.
    const isSpent = (how === 'gone' || this.leavesSideFiles) && place.logStamp() === null;
    if (how === 'replaced' || isSpent) {
      for (const suffix of SIDE_FILES) rmSync(place.file + suffix, { force: true });
    }
  }

  /**
   * SQLite has no queue for its lock, and soon tries only ten times a second, so an import would
   * keep another process's label out for seconds. Here a long write is followed by a gap, and a
   * writer that is waiting tries often enough to find it.
   */
  private takeTurn<Result>(work: () => Result, patienceMs: number): Result {
    const deadline = performance.now() + patienceMs;
    sleep(this.gapEnds - performance.now());
    for (;;) {
      let began: number | undefined;
      this.waitForLocks(RETRY_MS);
      try {
        return super.write(() => {
          began = performance.now();
          this.waitForLocks(LOCK_PATIENCE_MS);
          return work();
        });
      } catch (error) {
        const isTaken = began === undefined && isLocked(error);
        if (!isTaken || performance.now() > deadline) throw error;
      } finally {
        const now = performance.now();
        if (began === undefined) this.waitForLocks(LOCK_PATIENCE_MS);
        else if (now - began > LONG_WRITE_MS) this.gapEnds = now + GAP_MS;
      }
    }
  }

  private waitForLocks(milliseconds: number): void {
    this.script(`PRAGMA busy_timeout = ${milliseconds}`);
  }

  private requireInPlace(): void {
    const how = this.place.look();
    if (how) throw displacedError(this.path, how);
  }
}
