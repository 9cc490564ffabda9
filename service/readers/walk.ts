import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { ConcordError, messageOf } from '../../core/errors.ts';
import { diskTree, type Tree } from './log-source.ts';

export interface InputFile {
  path: string;
  size: number;
  /** Given by the user, rather than found in a folder. */
  named: boolean;
  /** The imported folder, and the names that lead from it to the file. */
  tree: Tree;
  route: string[];
}

interface Walk {
  files: InputFile[];
  passed: { kind: 'skipped'; file: string; reason: string }[];
}

/** Lists each file once, in an order that is the same on every machine. */
export async function walk(paths: string[]): Promise<Walk> {
  const found: Walk = { files: [], passed: [] };
  let shown = '';
  const seen = new Set<string>();
  const pass = (file: string, reason: string) => {
    found.passed.push({ kind: 'skipped', file, reason });
  };

  async function visit(path: string, real: string, stats: Stats, root: string): Promise<void> {
    if (seen.has(real)) return;
    seen.add(real);
    if (stats.isFile()) {
      const named = real === root;
      const top = named ? dirname(path) : shown;
      found.files.push({
        path,
        size: stats.size,
        named,
        tree: diskTree(top),
        route: relative(top, path).split(sep),
      });
    } else if (!stats.isDirectory()) pass(path, 'not a regular file');
    else {
      // Hidden files belong to other programs, and `~$` marks Excel's lock on an open workbook.
      const names = (await readdir(path)).filter((name) => !/^(?:\.|~\$)/.test(name));
      for (const child of names.sort().map((name) => join(path, name))) {
        await visitChild(child, root).catch((error) => pass(child, readFault(error)));
      }
    }
  }

  async function visitChild(path: string, root: string): Promise<void> {
    const real = await realpath(path);
    if (real === root || real.startsWith(join(root, sep))) {
      await visit(path, real, await stat(real), root);
    } else pass(path, 'a link that leads out of the folder');
  }

  for (const path of paths) {
    try {
      const real = await realpath(path);
      const stats = await stat(real);
      if (!stats.isFile() && !stats.isDirectory())
        throw new Error('not a regular file or a folder');
      shown = path;
      await visit(path, real, stats, real);
    } catch (error) {
      throw new ConcordError('unusable-input', `Cannot read ${path}: ${readFault(error)}.`);
    }
  }
  return found;
}

const FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such file or folder',
  EACCES: 'permission to read it was denied',
  Z_BUF_ERROR: 'the gzip file is cut off',
  Z_DATA_ERROR: 'the gzip file is damaged',
};

export function readFault(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  return FAULTS[code] ?? messageOf(error);
}
