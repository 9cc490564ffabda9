/** The work on backups and checks that reads a whole file, and so runs in the pool. */
import { existsSync, mkdtempSync, realpathSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Backup, StudyCheck } from '../../core/contract/backups.ts';
import { type CopyContents, copySnapshot, verifyCopy } from '../../db/backups/copy.ts';
import { checkStudyFile, findUnreadable } from '../../db/integrity/check.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { Snapshot } from '../../db/sqlite/snapshot.ts';
import { isOpenHere } from '../../db/sqlite/study-connection.ts';
import type { StudyTask, Task } from '../runtime/task.ts';
import { withUnfinished } from '../runtime/unfinished-files.ts';

export function copyStudy(
  { copy }: { copy: string },
  { db, signal, progress }: Omit<StudyTask, 'openingId'>,
): Promise<void> {
  return copySnapshot(db, copy, (done, total) => {
    signal.throwIfAborted();
    progress(done, total);
  });
}

export function verifyBackup(input: { copy: string; reason: Backup['reason'] }): CopyContents {
  return verifyCopy(input.copy, input.reason);
}

export function unreadableIn({ path }: { path: string }): string[] {
  return findUnreadable(path);
}

function withCopy<Result>(path: string, task: Task, work: (copy: string) => Promise<Result>) {
  return withUnfinished(mkdtempSync(join(tmpdir(), 'concord-')), async (folder) => {
    const copy = join(folder, 'copy.concord');
    const db = new Snapshot(path);
    try {
      db.begin();
      await copyStudy({ copy }, { ...task, db });
    } finally {
      db.close();
    }
    return work(copy);
  });
}

export async function checkStudy({ path }: { path: string }, task: Task): Promise<StudyCheck> {
  // An open packet has no log, so a check of the file itself would keep every label waiting.
  if (isOpenHere(statSync(path, { bigint: true })) && !existsSync(`${realpathSync(path)}-wal`)) {
    return withCopy(path, task, async (copy) => checkStudyFile(copy));
  }
  const found = checkStudyFile(path);
  if (!found.ok || found.checks.every(({ state }) => state === 'passed')) return found;
  // A file of an older format must stay as it is, so most checks are made on an upgraded copy.
  return withCopy(path, task, async (copy) => {
    (await openStudyFile(copy)).close();
    return checkStudyFile(copy);
  });
}
