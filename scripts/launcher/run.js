import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';

const stopSignals = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);

/**
 * Runs a program on this terminal, passing on any request to stop.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} Its exit status, as a shell would give it.
 */
export function run(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  // On Windows the console tells the child itself, and `kill` would not let it close its studies.
  const forward = (/** @type {NodeJS.Signals} */ signal) =>
    process.platform === 'win32' || child.kill(signal);
  for (const signal of stopSignals) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : code));
  }).finally(() => {
    for (const signal of stopSignals) process.off(signal, forward);
  });
}

/**
 * Runs a step of set-up. It prints to standard error, which leaves standard output for results,
 * and it leaves standard input unread.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function runStep(command, args, options) {
  const status = await run(command, args, { stdio: ['ignore', 2, 2], ...options });
  if (status !== 0)
    throw new Error(`"${[command, ...args].join(' ')}" ended with status ${status}.`);
}

/**
 * Installs packages in a folder. The flags override those of an npm that is running us, which
 * passes its own on through the environment.
 * @param {string} folder
 * @param {string[]} args
 */
export function runNpm(folder, args) {
  const flags = [
    // No dependency needs its install script, and better-sqlite3's would call for a compiler.
    '--ignore-scripts',
    '--include=dev',
    '--global=false',
    '--location=project',
    '--dry-run=false',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  // On Windows, npm is a batch file, which only a shell can run.
  return process.platform === 'win32'
    ? runStep(['npm', ...args, ...flags].join(' '), [], { cwd: folder, shell: true })
    : runStep('npm', [...args, ...flags], { cwd: folder });
}

/** @param {string} program */
export function findOnPath(program) {
  const file = process.platform === 'win32' ? `${program}.exe` : program;
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, file))
    .find(existsSync);
}

/**
 * Ends the launcher with the status of `main`, or with its error as a sentence.
 * @param {() => Promise<number>} main
 */
export async function exitWith(main) {
  try {
    process.exitCode = await main();
  } catch (error) {
    console.error(`concord: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 2;
  }
}
