import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { condaElectron, condaElectronVersion, hasCondaElectron } from './conda.js';
import { cacheFolder, isInstalled, root } from './folders.js';
import { ensure } from './lock.js';
import { findOnPath, run, runNpm } from './run.js';

const downloadLimitMs = 10 * 60_000;

/** How a program ends on Linux when the system lacks a library that it loads. */
export const missingLibraryStatus = 127;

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
  const retry = `"${process.execPath}" "${installScript()}"`;
  if (!hasCondaElectron()) {
    const downloaded = await downloadElectron();
    if (downloaded) return downloaded;
    if (process.platform !== 'linux' || process.arch !== 'x64' || !findOnPath('micromamba')) {
      throw new Error(
        `Electron could not be downloaded. Check your network, or name a mirror in ELECTRON_MIRROR. To see why, run: ${retry}`,
      );
    }
  }
  console.error(
    `Electron's own download failed, so Concord uses Electron ${condaElectronVersion} from`,
    `conda-forge. To try the download again, run: ${retry}`,
  );
  return condaElectron();
}

/**
 * Whether the system has the libraries, GTK among them, that this Electron loads.
 * @param {string} electron
 */
export function canLoad(electron) {
  const args = [...sandboxFlags, '--version'];
  return spawnSync(electron, args, { env: electronEnvironment() }).status !== missingLibraryStatus;
}

/** An installed copy keeps Electron in the user's cache, since its own folder may be root's. */
function cachedProject() {
  const range = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).devDependencies
    .electron;
  return { range, folder: join(cacheFolder, `electron-npm-${range.replace(/^\D+/, '')}`) };
}

function electronPackage() {
  if (!isInstalled) return dirname(createRequire(import.meta.url).resolve('electron'));
  return join(cachedProject().folder, 'node_modules/electron');
}

/** Looks where electron-vite and the `electron` package would, but starts no download. */
export function installedElectron() {
  if (process.env.ELECTRON_EXEC_PATH) return process.env.ELECTRON_EXEC_PATH;
  const folder = electronPackage();
  const pathFile = join(folder, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const electron = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(folder, 'dist'), name);
  return existsSync(electron) ? electron : null;
}

const installScript = () => join(electronPackage(), 'install.js');

async function downloadElectron() {
  const isDone = () => installedElectron() !== null;
  await ensure(join(cacheFolder, 'electron-download.lock'), isDone, async () => {
    console.error('Downloading Electron');
    if (isInstalled) {
      const { range, folder } = cachedProject();
      mkdirSync(folder, { recursive: true });
      writeFileSync(
        join(folder, 'package.json'),
        JSON.stringify({ dependencies: { electron: range } }),
      );
      await runNpm(folder, ['install']);
    }
    const options = /** @type {const} */ ({ stdio: 'ignore', timeout: downloadLimitMs });
    await run(process.execPath, [installScript()], options);
  });
  return installedElectron();
}
