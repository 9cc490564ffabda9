import { hash, randomUUID } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { type Backup, backupSchema } from '../../core/contract/backups.ts';
import { STUDY_EXTENSION } from '../../core/model/study.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { runTask } from '../runtime/pool.ts';
import { withUnfinished } from '../runtime/unfinished-files.ts';
import { backupsToKeep } from './retention.ts';

/** Not a study's extension, so that nobody opens a backup and labels in a file that will go. */
const EXTENSION = '.backup';
const UNFINISHED = 'unfinished-';
const HOUR_MS = 3_600_000;
const ABANDONED_AFTER_MS = HOUR_MS;
const FORSAKEN_AFTER_MS = 30 * 24 * HOUR_MS;
/** A backup must not take the room that the next label needs. */
const ROOM_TO_SPARE = 200e6;

const recordSchema = backupSchema.omit({ name: true }).extend({
  owner: z.string(),
  study: z.string(),
  /** When the study file had last changed, which tells whether it has since. */
  studyChangedAt: z.number(),
});

type BackupRecord = z.infer<typeof recordSchema> & Backup;

interface Source {
  study: string;
  bytes: number;
  changedAt: number;
  copyTo(path: string): Promise<void>;
}

/** One study's backups. They are found by its path, since a damaged file cannot give its id. */
export class BackupFolder {
  readonly path: string;

  private constructor(path: string) {
    this.path = path;
  }

  static of(home: string, study: string): BackupFolder {
    const name = [...basename(study, STUDY_EXTENSION)].slice(0, 40).join('');
    const key = hash('sha256', resolve(study)).slice(0, 8);
    return new BackupFolder(join(home, 'backups', `${name} ${key}`));
  }

  /** Newest first. */
  list(): BackupRecord[] {
    return this.names()
      .filter((name) => name.endsWith(EXTENSION))
      .flatMap((name) => this.readRecord(name) ?? [])
      .sort((a, b) => b.takenAt.localeCompare(a.takenAt));
  }

  /** A copy is listed only once it has been verified, and only then do older ones go. */
  async add(reason: Backup['reason'], source: Source): Promise<BackupRecord> {
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    await this.remove((name) => this.isAbandoned(name));
    const { bavail, bsize } = statfsSync(this.path);
    if (bavail * bsize < source.bytes + ROOM_TO_SPARE) {
      throw new ConcordError('disk-full', `There is no room for a backup in ${this.path}.`);
    }
    const takenAt = new Date().toISOString();
    const name = `${takenAt.replaceAll(':', '-')} ${reason}${EXTENSION}`;
    return withUnfinished(join(this.path, UNFINISHED + randomUUID()), async (copy) => {
      await source.copyTo(copy);
      const contents = await runTask('backups.verify', { copy, reason }, {});
      const { size: bytes } = statSync(copy);
      const { study, changedAt: studyChangedAt } = source;
      const record = { takenAt, reason, bytes, ...contents, study, studyChangedAt };
      // With no pause between the two, a signal cannot leave a record that has no backup.
      writeFileSync(join(this.path, `${name}.json`), JSON.stringify(record), { flush: true });
      renameSync(copy, join(this.path, name));
      await this.rotate(name);
      await this.trimForsaken();
      return { ...record, name };
    });
  }

  /** Returns how many it deleted. Those of another study that had this path are not ours to delete. */
  async keepOnly(name: string): Promise<number> {
    const all = this.list();
    const owner = all.find((backup) => backup.name === name)?.owner;
    const others = all.filter((backup) => backup.name !== name && backup.owner === owner);
    await this.discard(others);
    return others.length;
  }

  private async rotate(added: string): Promise<void> {
    // The new one leads even if the clock has been set back.
    const backups = this.list().sort((a, b) => Number(b.name === added) - Number(a.name === added));
    const kept = backupsToKeep(backups);
    await this.discard(backups.filter((backup) => !kept.has(backup)));
  }

  /** A study that was moved or deleted long ago keeps only its last backup. */
  private async trimForsaken(): Promise<void> {
    const root = dirname(this.path);
    for (const entry of readdirSync(root, { withFileTypes: true })) {
      if (!entry.isDirectory()) continue;
      const folder = new BackupFolder(join(root, entry.name));
      const [last, ...earlier] = folder.list();
      if (!last || earlier.length === 0) continue;
      const isOld = Date.now() - Date.parse(last.takenAt) > FORSAKEN_AFTER_MS;
      if (isOld && !(await stat(last.study).catch(() => null))) await folder.discard(earlier);
    }
  }

  private discard(spent: Backup[]): Promise<void> {
    return this.remove((name) => spent.some((backup) => name.startsWith(backup.name)));
  }

  private isAbandoned(name: string): boolean {
    const stats = statSync(join(this.path, name), { throwIfNoEntry: false });
    return name.startsWith(UNFINISHED) && Date.now() - (stats?.mtimeMs ?? 0) > ABANDONED_AFTER_MS;
  }

  private async remove(isSpent: (name: string) => boolean): Promise<void> {
    for (const name of this.names().filter(isSpent)) {
      await rm(join(this.path, name), { force: true });
    }
  }

  private names(): string[] {
    return existsSync(this.path) ? readdirSync(this.path) : [];
  }

  /** A file without a readable record is not ours to offer or to delete. */
  private readRecord(name: string): BackupRecord | undefined {
    try {
      const text = readFileSync(join(this.path, `${name}.json`), 'utf8');
      return { ...recordSchema.parse(JSON.parse(text)), name };
    } catch {
      return undefined;
    }
  }
}
