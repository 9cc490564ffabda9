import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInstalled, outFolder, root } from './folders.js';
import { ensure } from './lock.js';
import { switchToRecentNode } from './node.js';
import { run, runNpm, runStep } from './run.js';
import { dependencyState, sourceFingerprint } from './staleness.js';

const firstParent = process.ppid;

/**
 * The script behind a package's command. Node runs it with no shell, the same on every platform.
 * @param {string} packageName
 */
export function commandOf(packageName) {
  const folder = join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, Object.values(bin)[0]);
}

/** Installs the dependencies if need be, and resolves to the Node that can run them. */
export async function install() {
  const node = await switchToRecentNode();
  const isDone = () => isInstalled || dependencyState(root) === 'current';
  await ensure(join(root, 'out/install.lock'), isDone, async () => {
    console.error('Installing dependencies');
    const verb = dependencyState(root) === 'missing' ? ['ci'] : ['install', '--no-save'];
    await runNpm(root, verb);
  });
  return node;
}

/**
 * Builds unless the last build is of these very sources.
 * @param {string} node
 */
export function build(node, folder = outFolder) {
  // It lies in a folder that every build empties, so a build that fails leaves none.
  const stampFile = join(folder, 'main/fingerprint');
  const isDone = () =>
    isInstalled ||
    (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === sourceFingerprint(root));
  return ensure(join(folder, 'build.lock'), isDone, async () => {
    console.error('Building Concord');
    // Taken first, so that an edit made during the build leaves it stale.
    const fingerprint = sourceFingerprint(root);
    await runStep(node, [commandOf('electron-vite'), 'build', '--logLevel', 'warn'], {
      cwd: root,
      env: { ...process.env, NODE_ENV: 'production', CONCORD_OUT: folder },
    });
    writeFileSync(stampFile, fingerprint);
  });
}

/**
 * Runs the command line, in the folder that the user typed the command in.
 * @param {string[]} args
 */
export async function runConcord(args) {
  const node = await install();
  await build(node);
  const cli = join(outFolder, 'main/cli.js');
  if (!existsSync(cli)) {
    throw new Error('This copy was never built. Install it again without --ignore-scripts.');
  }
  // npm moves to the checkout to run a script, and notes where it was. Children inherit that note.
  const { INIT_CWD, npm_lifecycle_event: script = '' } = process.env;
  const movedByNpm = ['concord', 'start'].includes(script) && process.cwd() === root;
  if (movedByNpm) stopWithParent();
  return run(node, [cli, ...args], {
    cwd: movedByNpm ? INIT_CWD : undefined,
  });
}

/** npm passes a signal on to its shell, which dies without passing it on to us. */
function stopWithParent() {
  const timer = setInterval(() => {
    if (process.ppid === firstParent) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, 250).unref();
}
