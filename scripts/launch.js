/**
 * What the npm scripts run. It sets up whatever is missing first, so it and launcher/ are plain
 * JavaScript that runs on Node 20 with nothing installed.
 */
import { join } from 'node:path';
import { electronEnvironment, findElectron, hasDisplay, isRoot } from './launcher/electron.js';
import { outFolder, root } from './launcher/folders.js';
import { buildFolder, buildInstallers, prepareForNpm } from './launcher/packaging.js';
import { build, commandOf, install, runConcord } from './launcher/prepare.js';
import { exitWith, findOnPath, run } from './launcher/run.js';
import { prepareWindowTests } from './launcher/window-tests.js';

const checks = [
  ['@biomejs/biome', 'check'],
  ['typescript', '-p', 'core'],
  ['typescript', '-p', 'tsconfig.node.json'],
  ['typescript', '-p', 'renderer'],
  ['typescript', '-p', 'bench'],
  ['vitest', 'run'],
];

async function test() {
  const node = await install();
  // On a new machine this is mostly waiting for downloads, so the checks run meanwhile.
  const windows = prepareWindowTests();
  for (const [tool = '', ...args] of checks) {
    console.error(`\n> ${tool} ${args.join(' ')}`);
    const status = await run(node, [commandOf(tool), ...args], { cwd: root });
    if (status !== 0) return status;
  }
  await windows;
  return e2e([]);
}

/**
 * Runs a script that opens windows, on a current build.
 * @param {string} node
 * @param {string[]} args For Node.
 */
async function runWithWindows(node, args) {
  await build(node);
  const { electron, virtualDisplay, gaps } = await prepareWindowTests();
  const xvfb = virtualDisplay ? findOnPath('Xvfb') : undefined;
  const env = { CONCORD_XVFB: xvfb, ...process.env, ELECTRON_EXEC_PATH: electron ?? '' };
  const options = { cwd: root, env };
  const status = virtualDisplay
    ? await run('xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', node, ...args], options)
    : await run(node, args, options);
  for (const gap of gaps) console.error(gap);
  return status;
}

/** @param {string[]} args For Playwright. */
async function e2e(args) {
  return runWithWindows(await install(), [commandOf('@playwright/test'), 'test', ...args]);
}

/** @param {string[]} args For the benchmark. */
async function bench(args) {
  return runWithWindows(await install(), ['bench/main.ts', ...args]);
}

/** @param {string[]} args For electron-vite. */
async function dev(args) {
  if (!hasDisplay()) throw new Error('"npm run dev" needs a display. "npm start" does not.');
  const node = await install();
  const env = {
    ...electronEnvironment(),
    ELECTRON_EXEC_PATH: await findElectron(),
    ELECTRON_ENTRY: join(outFolder, 'main/main.js'),
  };
  const flags = isRoot ? ['--watch', '--noSandbox'] : ['--watch'];
  return run(node, [commandOf('electron-vite'), 'dev', ...flags, ...args], { cwd: root, env });
}

async function buildOnly() {
  await build(await install());
  return 0;
}

/** @type {Record<string, (args: string[]) => Promise<number>>} */
const tasks = {
  start: runConcord,
  test,
  e2e,
  bench,
  dev,
  build: buildOnly,
  prepare: prepareForNpm,
  package: buildFolder,
  installers: buildInstallers,
};

await exitWith(() => {
  const [name = '', ...args] = process.argv.slice(2);
  const task = tasks[name];
  if (!task) throw new Error(`Name one of these tasks: ${Object.keys(tasks).join(', ')}.`);
  return task(args);
});
