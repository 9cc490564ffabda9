import { existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findElectron } from './electron.js';
import { root, shippedFolder } from './folders.js';
import { build, commandOf, install } from './prepare.js';
import { run } from './run.js';

/** Builds for `npm pack`, and for an installation from a git URL. */
export async function prepareForNpm() {
  // From a git URL, npm runs this twice: in an installation inside its clone, and then to pack it.
  const isInsideClone = Boolean(process.env._PACOTE_NO_PREPARE_);
  if (isInsideClone) removeLinkToClone();
  else await build(await install(), shippedFolder);
  return 0;
}

/**
 * The installation inside npm's clone inherits `--global`, and so puts a link to the clone where
 * the package is about to be unpacked. npm then deletes the clone, and reports success. The link
 * also displaces any dependency unpacked so far, which is why package.json bundles them.
 */
function removeLinkToClone() {
  const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(place) || realpathSync(place) !== root) return;
  unlinkSync(place);
  mkdirSync(place);
}

/**
 * Packages the app for this system as a folder, which needs no tool but Electron.
 * @param {string[]} args For electron-builder.
 */
export async function buildFolder(args) {
  const node = await install();
  return runBuilder(node, ['--dir', ...(await runtimeFlags()), ...args]);
}

/** @param {string[]} args For electron-builder. */
export async function buildInstallers(args) {
  return runBuilder(await install(), args);
}

/** On Linux, the Electron at hand may be conda-forge's, of another version than package.json's. */
async function runtimeFlags() {
  if (process.platform !== 'linux') return [];
  const dist = dirname(await findElectron());
  const version = readFileSync(join(dist, 'version'), 'utf8').trim();
  return [`--config.electronDist=${dist}`, `--config.electronVersion=${version}`];
}

/**
 * @param {string} node
 * @param {string[]} args
 */
async function runBuilder(node, args) {
  await build(node, shippedFolder);
  return run(node, [commandOf('electron-builder'), '--publish=never', ...args], { cwd: root });
}
