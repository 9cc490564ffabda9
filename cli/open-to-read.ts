import { existsSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Client } from '../core/contract/index.ts';
import { ConcordError } from '../core/util/errors.ts';

/**
 * Opens a study for a command that only reads, and returns the path to read it by. One that can be
 * neither upgraded nor opened where it is, such as an archived bundle, is copied into `folder`.
 */
export async function openToRead(call: Client, study: string, folder: string): Promise<string> {
  const open = async (path: string) =>
    (await call('study.open', { study: path, remember: false })).path;
  try {
    return await open(study);
  } catch (error) {
    if (!(error instanceof ConcordError && error.code === 'read-only')) throw error;
    const copy = join(folder, basename(study));
    for (const suffix of ['', '-wal', '-journal'].filter((each) => existsSync(study + each))) {
      await copyFile(study + suffix, copy + suffix);
      await chmod(copy + suffix, 0o600);
    }
    return open(copy);
  }
}
