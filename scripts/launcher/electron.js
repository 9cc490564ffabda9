import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { condaElectron, condaElectronVersion, hasCondaElectron } from './conda.js';
import { cacheFolder } from './folders.js';
import { ensure } from './lock.js';
import { findOnPath, run } from './run.js';

const downloadLimitMs = 10 * 60_000;

export const isRoot = process.getuid?.() === 0;

/** Chromium refuses to start its sandbox as root. Everyone else keeps it. */
export const sandboxFlags = isRoot ? ['--no-sandbox'] : [];

export function hasDisplay() {
  return (
    process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
  );
}

/** An editor's terminal can pass on the variable that turns Electron into plain Node. */
export function electronEnvironment() {
  const { ELECTRON_RUN_AS_NODE: _, ...environment } = process.env;
  return environment;
}

/** Resolves to an Electron executable, fetching one if need be, or says why there is none. */
export async function findElectron() {
  const installed = installedElectron();
  if (installed) return installed;
  if (!hasCondaElectron()) {
    const downloaded = await downloadElectron();
    if (downloaded) return downloaded;
    if (process.platform !== 'linux' || process.arch !== 'x64' || !findOnPath('micromamba')) {
      throw new Error('Electron could not be downloaded; "npx install-electron" shows why.');
    }
  }
  console.error(
    `Electron's own download failed, so Concord uses Electron ${condaElectronVersion} from`,
    'conda-forge. "npx install-electron" tries the download again.',
  );
  return condaElectron();
}

/**
 * Whether the system has the libraries, GTK among them, that this Electron loads.
 * @param {string} electron
 */
export function canLoad(electron) {
  const args = [...sandboxFlags, '--version'];
  const missingLibrary = 127;
  return spawnSync(electron, args, { env: electronEnvironment() }).status !== missingLibrary;
}

function electronPackage() {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron'));
  } catch {
    return null;
  }
}

/** Looks where electron-vite and the `electron` package would, but starts no download. */
export function installedElectron() {
  if (process.env.ELECTRON_EXEC_PATH) return process.env.ELECTRON_EXEC_PATH;
  const folder = electronPackage();
  const pathFile = folder && join(folder, 'path.txt');
  const name = pathFile && existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH || (folder && join(folder, 'dist'));
  return dist && existsSync(join(dist, name)) ? join(dist, name) : null;
}

async function downloadElectron() {
  const folder = electronPackage();
  if (!folder) return null;
  const isDone = () => installedElectron() !== null;
  await ensure(join(cacheFolder, 'electron-download.lock'), isDone, async () => {
    console.error('Downloading Electron');
    const options = /** @type {const} */ ({ stdio: 'ignore', timeout: downloadLimitMs });
    await run(process.execPath, [join(folder, 'install.js')], options);
  });
  return installedElectron();
}
