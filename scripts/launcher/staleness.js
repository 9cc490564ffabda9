import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const buildInputs = [
  ...['core', 'db', 'service', 'electron', 'cli', 'server', 'renderer'],
  ...['fixtures', 'scripts', 'build'],
  ...['electron.vite.config.ts', 'package.json', 'package-lock.json'],
];

/**
 * Changes whenever a file that the build may read is edited, added or removed.
 * @param {string} checkout
 */
export function sourceFingerprint(checkout) {
  const hash = createHash('sha256');
  const visit = (/** @type {string} */ path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(path).sort()) {
        if (!/^\.|\.test\.tsx?$/.test(name)) visit(join(path, name));
      }
    } else if (stats) {
      hash.update(`${path} ${stats.size} ${stats.mtimeMs}\n`);
    }
  };
  for (const input of buildInputs) visit(join(checkout, input));
  return hash.digest('hex');
}

/**
 * Compares the lockfile with the record that npm writes at the end of an installation.
 * @param {string} checkout
 * @returns {'missing' | 'stale' | 'current'}
 */
export function dependencyState(checkout) {
  const record = join(checkout, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return 'missing';
  const installed = packagesIn(record);
  const matches = Object.entries(packagesIn(join(checkout, 'package-lock.json'))).every(
    // Optional packages are mostly binaries for other platforms. The empty path is Concord.
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  return matches ? 'current' : 'stale';
}

/**
 * @param {string} lockfile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}
