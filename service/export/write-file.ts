import { rename } from 'node:fs/promises';
import { ConcordError } from '../../core/util/errors.ts';
import { isStudyFile } from '../../db/sqlite/open.ts';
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
  return withUnfinished(`${path}.${process.pid}.part`, async (unfinished) => {
    const result = await write(unfinished);
    await rename(unfinished, path);
    return result;
  });
}
