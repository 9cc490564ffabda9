import { join, resolve } from 'node:path';
import { backupSchema } from '../../core/contract/backups.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { studyBytes } from '../../db/backups/copy.ts';
import { repairStudy } from '../../db/integrity/check.ts';
import { removeFormatBackups, requireStudyFile } from '../../db/sqlite/open.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { JobRunner } from '../jobs/runner.ts';
import { PreferenceFile } from '../preferences/preferences.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { runTask } from '../runtime/pool.ts';
import { BackupFolder } from './backup-folder.ts';
import { restore } from './restore.ts';
import { BackupScheduler } from './scheduler.ts';

export function backupHandlers(
  studies: OpenStudies,
  jobs: JobRunner,
  home: string,
): FeatureHandlers<'backups'> {
  const schedulers = new Map<string, BackupScheduler>();
  const folderOf = (study: string) => BackupFolder.of(home, study);
  /** Scratch studies, such as a packet's preview, are never among the recent ones. */
  const isKept = (path: string) => new PreferenceFile(home).read().recentStudies.includes(path);

  const publish = (study: string) => studies.feed.publish({ study, topic: 'backups' });

  function schedulerOf(db: StudyConnection): BackupScheduler {
    const scheduler =
      schedulers.get(db.path) ??
      new BackupScheduler(jobs, db, folderOf(db.path), () => publish(db.path));
    schedulers.set(db.path, scheduler);
    return scheduler;
  }

  studies.addUser({
    onTick: (db) => schedulerOf(db).onTick(() => isKept(db.path)),
    release: async (path) => void schedulers.delete(path),
    // A worker could not find the file, so this copy is made through the handle that is open.
    async rescue(db) {
      if (!isKept(db.path)) return;
      const copyTo = (path: string) => db.backUpTo(path);
      try {
        const source = { study: db.path, bytes: studyBytes(db), changedAt: 0, copyTo };
        await folderOf(db.path).add('rescue', source);
      } catch (error) {
        console.error(error);
      }
    },
  });

  return {
    'backups.list': async ({ study }) => {
      await studies.whenClosed(study);
      const folder = folderOf(study);
      return { folder: folder.path, backups: backupSchema.array().parse(folder.list()) };
    },
    'backups.take': async (_, { db, signal }) =>
      backupSchema.parse(await schedulerOf(db).take('manual', signal)),
    'backups.startAfresh': async ({ study }, { db, signal }) => {
      const { name } = await schedulerOf(db).take('manual', signal);
      const deleted = (await folderOf(study).keepOnly(name)) + removeFormatBackups(db.path);
      publish(db.path);
      return { deleted };
    },
    'backups.restore': async ({ study, backup }) => {
      const folder = folderOf(study);
      const chosen = folder.list().find(({ name }) => name === backup);
      if (!chosen) {
        throw new ConcordError('not-found', `That backup is no longer in ${folder.path}.`);
      }
      const file = join(folder.path, backup);
      const keptAs = await restore(file, chosen.reason, resolve(study), () => studies.close(study));
      if (keptAs !== null) new PreferenceFile(home).rememberSetAside(resolve(study), keptAs);
      return { keptAs };
    },
    'backups.check': ({ study }, { signal }) => {
      requireStudyFile(study);
      return runTask('backups.check', { path: study }, { signal });
    },
    'backups.repair': (_, { db }) =>
      db.writeWhenFree(() => {
        repairStudy(db);
        return null;
      }),
    'backups.problem': (_, { db }) => schedulerOf(db).problem,
  };
}
