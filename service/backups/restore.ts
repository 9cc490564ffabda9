import { existsSync, renameSync } from 'node:fs';
import { copyFile, mkdir, open } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Backup } from '../../core/contract/backups.ts';
import { STUDY_EXTENSION } from '../../core/model/study.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { SIDE_FILES } from '../../db/sqlite/study-place.ts';
import { runTask } from '../runtime/pool.ts';
import { withUnfinished } from '../runtime/unfinished-files.ts';

const WITH_SIDE_FILES = ['', '-journal', ...SIDE_FILES];

/** Its side files go with it: they may hold its last labels, and would ruin its successor. */
function setAside(study: string): string | null {
  const present = WITH_SIDE_FILES.filter((suffix) => existsSync(study + suffix));
  const stem = join(dirname(study), basename(study, STUDY_EXTENSION));
  let kept = `${stem} (before restore)${STUDY_EXTENSION}`;
  for (let copy = 2; WITH_SIDE_FILES.some((suffix) => existsSync(kept + suffix)); copy++) {
    kept = `${stem} (before restore ${copy})${STUDY_EXTENSION}`;
  }
  for (const suffix of present) renameSync(study + suffix, kept + suffix);
  return present.includes('') ? kept : null;
}

async function copyVerified(backup: string, reason: Backup['reason'], copy: string): Promise<void> {
  await copyFile(backup, copy);
  const file = await open(copy, 'r+');
  await file.sync().finally(() => file.close());
  try {
    await runTask('backups.verify', { copy, reason }, {});
  } catch (error) {
    if (!(error instanceof ConcordError && error.code === 'damaged')) throw error;
    throw new ConcordError(
      'unusable-input',
      'That backup has itself been damaged, so nothing was changed. Choose another.',
    );
  }
}

/**
 * Puts a verified copy of the backup in the study's place, and returns where the file that was
 * there has gone. Until `close` is called nothing has changed.
 */
export async function restore(
  backup: string,
  reason: Backup['reason'],
  study: string,
  close: () => Promise<void>,
): Promise<string | null> {
  await mkdir(dirname(study), { recursive: true });
  return withUnfinished(`${study}.${process.pid}.part`, async (copy) => {
    await copyVerified(backup, reason, copy);
    await close();
    const keptAs = setAside(study);
    renameSync(copy, study);
    return keptAs;
  });
}
