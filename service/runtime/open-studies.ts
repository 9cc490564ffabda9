import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { compactBeforeClosing } from '../../db/sqlite/erase.ts';
import { createStudyFile, openOrCreateStudyFile, openStudyFile } from '../../db/sqlite/open.ts';
import { displacedError, type StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { Displacement } from '../../db/sqlite/study-place.ts';
import { ChangeFeed } from './change-feed.ts';
import { stopTasksOf } from './pool.ts';

const TICK_MS = 1000;

/** Something that uses a study in the background, and must stop before the study closes. */
export interface StudyUser {
  release(path: string): Promise<void>;
  /** Called about once a second for each open study. It must not throw. */
  onTick?(db: StudyConnection): void;
  /** The last chance to read a study whose file may have been deleted. It must not reject. */
  rescue?(db: StudyConnection): Promise<void>;
}

/** Studies open on first use and stay open, one connection each. */
export class OpenStudies {
  readonly feed = new ChangeFeed();
  private readonly connections = new Map<string, Promise<StudyConnection>>();
  private readonly closings = new Map<string, Promise<void>>();
  /** Refused until opened again, so that no label slips into whichever file has taken the name. */
  private readonly displaced = new Map<string, Displacement>();
  private readonly tickers = new Map<StudyConnection, NodeJS.Timeout>();
  private readonly users: StudyUser[] = [];
  private readonly keptOpen = new Set<{ path: string }>();
  private readonly toCloseWhenIdle = new Set<string>();

  addUser(user: StudyUser): void {
    this.users.push(user);
  }

  async get(study: string): Promise<StudyConnection> {
    const path = resolve(study);
    this.closeDisplaced();
    const how = this.displaced.get(path);
    if (how) throw displacedError(path, how);
    return this.connections.get(path) ?? this.keep(path, this.afterClosings(openStudyFile, path));
  }

  /** As `get`, but it takes whichever file has the name now. */
  async open(study: string, { createIfMissing = false } = {}): Promise<StudyConnection> {
    const path = resolve(study);
    this.toCloseWhenIdle.delete(path);
    // Its permissions may have been put right.
    if ([...this.tickers.keys()].some((db) => db.path === path && db.isReadOnly))
      await this.closeOnce(path);
    await this.whenClosed(path);
    if (existsSync(path) || createIfMissing) this.displaced.delete(path);
    if (!createIfMissing || this.connections.has(path)) return this.get(path);
    mkdirSync(dirname(path), { recursive: true });
    return this.keep(path, this.afterClosings(openOrCreateStudyFile, path));
  }

  create(study: string, settings?: Parameters<typeof createStudyFile>[1]): StudyConnection {
    const path = resolve(study);
    mkdirSync(dirname(path), { recursive: true });
    const db = createStudyFile(path, settings);
    this.displaced.delete(path);
    void this.keep(path, Promise.resolve(db));
    return db;
  }

  async close(study: string): Promise<void> {
    const path = resolve(study);
    await this.closeOnce(path);
    this.displaced.delete(path);
  }

  /** For a client that is leaving: the study stays open while anything keeps it so. */
  async closeWhenIdle(study: string): Promise<void> {
    const path = resolve(study);
    this.toCloseWhenIdle.add(path);
    if ([...this.keptOpen].some((kept) => kept.path === path)) return;
    this.toCloseWhenIdle.delete(path);
    await this.close(path);
  }

  /** Puts off `closeWhenIdle`, though not `close`, until the function that it returns is called. */
  keepOpen(path: string): () => void {
    const kept = { path };
    this.keptOpen.add(kept);
    return () => {
      this.keptOpen.delete(kept);
      if (this.toCloseWhenIdle.has(path)) this.closeWhenIdle(path).catch(console.error);
    };
  }

  /** False from the moment that it begins to close. */
  isOpen(db: StudyConnection): boolean {
    return this.tickers.has(db) && !this.closings.has(db.path);
  }

  /** Resolves at once, unless the study is closing or has been displaced. */
  async whenClosed(study: string): Promise<void> {
    this.closeDisplaced();
    await this.closings.get(resolve(study));
  }

  async closeAll(): Promise<void> {
    const paths = [...this.connections.keys(), ...this.closings.keys()];
    await Promise.all(paths.map((path) => this.close(path)));
  }

  /** A study that was moved must get its last commits before it is opened under its new name. */
  private async afterClosings(open: (path: string) => Promise<StudyConnection>, path: string) {
    await Promise.allSettled([...this.displaced.keys()].map((other) => this.closings.get(other)));
    return open(path);
  }

  private keep(path: string, opening: Promise<StudyConnection>): Promise<StudyConnection> {
    this.connections.set(path, opening);
    opening.then(
      (db) => this.startTicking(db),
      () => this.connections.delete(path),
    );
    return opening;
  }

  private startTicking(db: StudyConnection): void {
    db.onCommit = () => this.feed.publishCommits(db);
    this.feed.publishCommits(db);
    let lastStamp: string | null = null;
    const tick = () => {
      this.closeDisplaced();
      if (this.closings.has(db.path)) return;
      // SQLite has no way to tell one process that another has committed.
      this.feed.publishCommits(db);
      // At each pause the study file is made whole, in case it is copied or moved while open.
      const stamp = db.place.logStamp();
      if (stamp !== null && stamp === lastStamp) db.settle();
      lastStamp = stamp;
      for (const user of this.users) user.onTick?.(db);
    };
    this.tickers.set(db, setInterval(tick, TICK_MS).unref());
  }

  private closeDisplaced(): void {
    for (const { path, place } of this.tickers.keys()) {
      const how = place.look();
      if (!how || this.displaced.has(path)) continue;
      this.displaced.set(path, how);
      this.closeOnce(path).catch(console.error);
    }
  }

  private closeOnce(path: string): Promise<void> {
    const closing =
      this.closings.get(path) ??
      this.releaseAndClose(path).finally(() => this.closings.delete(path));
    this.closings.set(path, closing);
    return closing;
  }

  private async releaseAndClose(path: string): Promise<void> {
    await Promise.all(this.users.map((user) => user.release(path)));
    const opening = this.connections.get(path);
    this.connections.delete(path);
    const db = await opening?.catch(() => undefined);
    if (!db) return;
    await db.whenWritten();
    // A reader that closed after the writer could not clear the side files up.
    await stopTasksOf(db);
    clearInterval(this.tickers.get(db));
    this.tickers.delete(db);
    const how = db.place.look();
    if (how === 'gone' || how === 'replaced') {
      db.settle();
      for (const user of this.users) await user.rescue?.(db);
    }
    compactBeforeClosing(db);
    db.close();
    // A window that still shows the study asks again, which reopens it or says why it cannot be.
    this.feed.publish({ study: path, topic: 'study' });
  }
}
