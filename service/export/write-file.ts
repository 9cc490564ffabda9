import { readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ConcordError } from '../../core/util/errors.ts';
import { isStudyFile } from '../../db/sqlite/open.ts';
import { isProcessAlive } from '../runtime/process-alive.ts';
import { withUnfinished } from '../runtime/unfinished-files.ts';

/** As `replaceWhole`, but never in place of a study. */
export async function writeWhole<Result>(
  path: string,
  write: (unfinished: string) => Promise<Result>,
): Promise<Result> {
  if (isStudyFile(path)) {
    throw new ConcordError('invalid-request', `${path} is a study. Choose another file to write.`);
  }
  return replaceWhole(path, write);
}

/** Has `write` fill a file beside `path`, so that a failure leaves whatever was there before. */
export async function replaceWhole<Result>(
  path: string,
  write: (unfinished: string) => Promise<Result>,
): Promise<Result> {
  // Whatever is wrong with the folder, `write` will report.
  await removeAbandoned(path).catch(() => {});
  return withUnfinished(`${path}.${process.pid}.part`, async (unfinished) => {
    const result = await write(unfinished);
    await rename(unfinished, path);
    return result;
  });
}

/** A process that was killed while it wrote `path` could not remove its unfinished file. */
async function removeAbandoned(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    const [, target, pid] = /^(.*)\.(\d+)\.part(?:-journal|-wal|-shm)?$/.exec(name) ?? [];
    if (target !== basename(path) || isProcessAlive(Number(pid))) continue;
    await rm(join(dirname(path), name), { force: true });
  }
}
