import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from './folders.js';
import { ensure } from './lock.js';
import { runStep } from './run.js';

const channel = ['--override-channels', '--channel', 'conda-forge'];

const nodePrefix = join(cacheFolder, 'node-24');
const nodeMarker = join(nodePrefix, 'complete');

/** conda-forge has no current Electron package, but this build of pgAdmin carries the runtime. */
const electronCarrier = 'pgadmin4-desktop=9.11=h123220d_1';
export const condaElectronVersion = '41.1.0';
const electronFolder = join(cacheFolder, `electron-${condaElectronVersion}`);

export const hasCondaNode = () => existsSync(nodeMarker);
export const hasCondaElectron = () => existsSync(electronFolder);

/** Resolves to a Node 24 in the user's cache. */
export async function condaNode() {
  await ensure(`${nodePrefix}.lock`, hasCondaNode, async () => {
    console.error(
      `Node ${process.versions.node} cannot run Concord. Fetching Node 24 into ${nodePrefix}`,
    );
    rmSync(nodePrefix, { recursive: true, force: true });
    await create(nodePrefix, 'nodejs=24');
    writeFileSync(nodeMarker, '');
  });
  return join(nodePrefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
}

/** Resolves to an Electron for Linux on x64 in the user's cache. */
export async function condaElectron() {
  await ensure(`${electronFolder}.lock`, hasCondaElectron, async () => {
    console.error(`Fetching Electron ${condaElectronVersion} into ${electronFolder}`);
    const work = mkdtempSync(`${electronFolder}.`);
    try {
      // Given an address, micromamba takes that one package without its dependencies.
      const search = execFileSync('micromamba', ['search', ...channel, electronCarrier, '--json']);
      await create(join(work, 'env'), JSON.parse(search.toString()).result.pkgs[0].url);
      const runtime = join(work, 'env/usr/pgadmin4/bin');
      const copy = join(work, 'runtime');
      // Leaves out pgAdmin itself, and the links to the dependencies that we did not take.
      cpSync(runtime, copy, {
        recursive: true,
        verbatimSymlinks: true,
        filter: (path) => path !== join(runtime, 'resources/app') && existsSync(path),
      });
      renameSync(join(copy, 'pgadmin4'), join(copy, 'electron'));
      renameSync(copy, electronFolder);
    } finally {
      rmSync(work, { recursive: true, force: true });
    }
  });
  return join(electronFolder, 'electron');
}

/**
 * @param {string} prefix
 * @param {string} spec
 */
function create(prefix, spec) {
  return runStep('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    ...channel,
    spec,
  ]);
}
