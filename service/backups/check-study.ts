import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StudyCheck } from '../../core/contract/backups.ts';
import { copySnapshot } from '../../db/backups/copy.ts';
import { checkStudyFile } from '../../db/integrity/check.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { withUnfinished } from '../runtime/unfinished-files.ts';

/** A file of an older format must stay as it is, so most checks are made on an upgraded copy. */
export async function checkStudy(path: string): Promise<StudyCheck> {
  const found = checkStudyFile(path);
  if (!found.ok || found.checks.every(({ state }) => state === 'passed')) return found;
  return withUnfinished(mkdtempSync(join(tmpdir(), 'concord-')), async (folder) => {
    const copy = join(folder, 'copy.concord');
    await copySnapshot(path, copy);
    (await openStudyFile(copy)).close();
    return checkStudyFile(copy);
  });
}
