import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { RETURN_EXTENSION } from '../../core/packets/work.ts';
import { ConcordError } from '../../core/util/errors.ts';

export interface FoundFile {
  /** Its path inside the shared folder. */
  name: string;
  /** Changes whenever the file does. It is only compared, so a wrong clock does no harm. */
  stamp: string;
  changedAt: string;
}

/** Undefined if it has gone, as a sync service's files do for a moment. */
export async function lookAt(folder: string, name: string): Promise<FoundFile | undefined> {
  const stats = await stat(join(folder, name)).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const stamp = [stats.size, stats.mtimeMs, stats.ctimeMs].join();
  return { name, stamp, changedAt: stats.mtime.toISOString() };
}

/** Sync services, and macOS on a network drive, keep their own files under such names. */
const isHidden = (name: string) => /^[.~]/.test(name);
const isReturn = (name: string) => name.toLowerCase().endsWith(RETURN_EXTENSION);

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => !isHidden(name)).sort();
}

/** The return files in the folder, and in those just inside it, where each rater may have their own. */
export async function findReturnFiles(folder: string): Promise<FoundFile[]> {
  const top = await namesIn(folder).catch(() => {
    throw new ConcordError('not-found', `The shared folder ${folder} cannot be reached.`);
  });
  const found: FoundFile[] = [];
  for (const entry of top) {
    const inside = await namesIn(join(folder, entry)).catch(() => []);
    for (const name of [entry, ...inside.map((each) => join(entry, each))].filter(isReturn)) {
      const file = await lookAt(folder, name);
      if (file) found.push(file);
    }
  }
  return found;
}
