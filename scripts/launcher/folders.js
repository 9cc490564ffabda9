import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(fileURLToPath(import.meta.url), '../../..');

/** An installed copy comes built, with neither sources nor development dependencies. */
export const isInstalled =
  existsSync(join(root, 'package.json')) && !existsSync(join(root, 'electron.vite.config.ts'));

/** The build that npm and electron-builder pack, whatever CONCORD_OUT says. */
export const shippedFolder = join(root, 'out');

export const outFolder = isInstalled
  ? shippedFolder
  : resolve(root, process.env.CONCORD_OUT || 'out');

/** Holds the runtimes that the launcher fetches, for every checkout of this user. */
export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'concord');
