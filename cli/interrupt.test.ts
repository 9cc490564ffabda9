import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { folderOf, jsonLines } from '../service/import/readers/test-support.ts';
import { logs, newStudy, safety } from '../service/test-support.ts';

/** Keeps a finished file from taking its name, so that no command can end before its signal. */
const NEVER_RENAMES = `data:text/javascript,${encodeURIComponent(`
  import { existsSync } from 'node:fs';
  import files from 'node:fs/promises';
  import { syncBuiltinESMExports } from 'node:module';
  import { setTimeout } from 'node:timers/promises';
  files.rename = async () => {
    do await setTimeout(50); while (!existsSync('signalled'));
    throw new DOMException('Too late.', 'AbortError');
  };
  syncBuiltinESMExports();`)}`;

test.skipIf(process.platform === 'win32').each([
  ['SIGINT', 'export s.concord trajectories --out all.jsonl'],
  ['SIGTERM', 'export s.concord trajectories'],
  ['SIGINT', 'packet s.concord --rater bo --out bo.concord'],
  ['SIGTERM', 'publish s.concord --transcripts --out bundle.concord'],
  ['SIGINT', 'report s.concord --out report.html'],
  ['SIGTERM', 'backup s.concord'],
])('%s during "%s" leaves no file behind', async (signal, command) => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(1500));
  await as('ada').submit(safety('safe'));
  await call('study.close', { study });
  const cwd = folderOf({});
  copyFileSync(study, join(cwd, 's.concord'));
  mkdirSync(join(cwd, 'tmp'));
  const files = () =>
    readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() || entry.name.startsWith('concord-'))
      .map(({ name }) => name)
      .filter((name) => name !== 'jobs.db');

  const main = join(import.meta.dirname, 'main.ts');
  const child = spawn(process.execPath, ['--import', NEVER_RENAMES, main, ...command.split(' ')], {
    cwd,
    env: { ...process.env, CONCORD_HOME: join(cwd, 'home'), TMPDIR: join(cwd, 'tmp') },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const said = child.stderr.toArray();
  const ended = once(child, 'close');
  while (child.exitCode === null && !files().some((name) => /\.part$|^unfinished-/.test(name))) {
    await pause(2);
  }
  child.kill(signal);
  mkdirSync(join(cwd, 'signalled'));
  expect(await ended).toEqual([null, signal]);
  expect([files(), (await said).join('')]).toEqual([['s.concord'], '']);
});

/** Keeps the reader from answering, as a large table does, so that the study stays empty. */
const NEVER_READS = `data:text/javascript,${encodeURIComponent(`
  import { isMainThread } from 'node:worker_threads';
  import { writeFileSync } from 'node:fs';
  if (!isMainThread) {
    writeFileSync('reading', '');
    await new Promise(() => setInterval(() => {}, 1000));
  }`)}`;

test.skipIf(process.platform === 'win32')('a cancelled first import leaves no study', async () => {
  const cwd = folderOf({ 'in.jsonl': jsonLines(logs(3)) });
  const main = join(import.meta.dirname, 'main.ts');
  const args = ['--import', NEVER_READS, main, 'import', 's.concord', 'in.jsonl'];
  const env = { ...process.env, CONCORD_HOME: join(cwd, 'home') };
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const said = child.stderr.toArray();
  const ended = once(child, 'close');
  while (child.exitCode === null && !readdirSync(cwd).includes('reading')) await pause(2);
  expect(readdirSync(cwd)).toContain('s.concord');
  child.kill('SIGINT');
  expect(await ended).toEqual([null, 'SIGINT']);
  expect(readdirSync(cwd).sort()).toEqual(['home', 'in.jsonl', 'reading']);
  expect((await said).join('')).toContain('The import was cancelled.');
});
