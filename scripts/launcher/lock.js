import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

/** Longer than any step takes. It frees a lock whose owner's id went to another process. */
const longestHoldMs = 30 * 60_000;

/**
 * Does `work` unless it is done, while no other process does. A library would serve here, but this
 * runs before any is installed.
 * @param {string} lockFile
 * @param {() => boolean} isDone
 * @param {() => Promise<void>} work
 */
export async function ensure(lockFile, isDone, work) {
  if (isDone()) return;
  mkdirSync(dirname(lockFile), { recursive: true });
  while (!tryLock(lockFile)) {
    if (isAbandoned(lockFile)) breakLock(lockFile);
    await delay(100);
  }
  try {
    if (!isDone()) await work();
  } finally {
    rmSync(lockFile, { force: true });
  }
}

/** @param {string} lockFile */
function tryLock(lockFile) {
  try {
    writeFileSync(lockFile, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** @param {string} lockFile */
function isAbandoned(lockFile) {
  try {
    if (Date.now() - statSync(lockFile).mtimeMs > longestHoldMs) return true;
    const owner = Number(readFileSync(lockFile, 'utf8'));
    // Signal 0 only asks whether the process exists. An empty file is still being written.
    if (owner > 0) process.kill(owner, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/**
 * Takes a second lock to do so, or one waiter could remove the lock that another has just taken.
 * @param {string} lockFile
 */
function breakLock(lockFile) {
  const guard = `${lockFile}.breaking`;
  if (tryLock(guard)) {
    if (isAbandoned(lockFile)) rmSync(lockFile, { force: true });
    rmSync(guard, { force: true });
  } else if (isAbandoned(guard)) {
    rmSync(guard, { force: true });
  }
}

/** @param {unknown} error */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
