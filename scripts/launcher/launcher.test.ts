import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ensure } from './lock.js';
import { isRecentNode } from './node.js';
import { run } from './run.js';
import { dependencyState, sourceFingerprint } from './staleness.js';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'concord-launcher-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

function write(path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

test('only a Node that runs TypeScript and better-sqlite3 is recent', () => {
  const versions = ['20.20.2', '22.18.0', '22.19.0', '23.11.0', '24.0.0', '26.1.0'];
  expect(versions.filter(isRecentNode)).toEqual(['22.19.0', '24.0.0', '26.1.0']);
});

test('the packaged app asks for macOS 13, without which its Electron does not start', () => {
  const settings = readFileSync(join(import.meta.dirname, '../../electron-builder.yml'), 'utf8');
  expect(Number(/minimumSystemVersion: "(\d+)/.exec(settings)?.[1])).toBeGreaterThanOrEqual(13);
});

test('a build goes stale when a source changes, but not a test or a document', () => {
  write('core/a.ts', 'one');
  const built = sourceFingerprint(folder);
  write('core/a.test.ts', 'test');
  write('docs/a.md', 'text');
  expect(sourceFingerprint(folder)).toBe(built);
  write('core/deep/b.ts', 'two');
  expect(sourceFingerprint(folder)).not.toBe(built);
  rmSync(join(folder, 'core/deep'), { recursive: true });
  expect(sourceFingerprint(folder)).toBe(built);
  write('core/a.ts', 'edited');
  expect(sourceFingerprint(folder)).not.toBe(built);
});

test("dependencies are current when all but other platforms' match the lockfile", () => {
  const lockfile = (version, others = {}) =>
    JSON.stringify({ packages: { 'node_modules/a': { version }, ...others } });
  const neverInstalled = {
    '': { version: '1' },
    'node_modules/b': { version: '1', optional: true },
  };
  write('package-lock.json', lockfile('2', neverInstalled));
  expect(dependencyState(folder)).toBe('missing');
  write('node_modules/.package-lock.json', lockfile('1'));
  expect(dependencyState(folder)).toBe('stale');
  write('node_modules/.package-lock.json', lockfile('2'));
  expect(dependencyState(folder)).toBe('current');
});

test('work wanted by several at once is done once, past the lock of a dead process', async () => {
  write('lock', String(spawnSync(process.execPath, ['-e', '']).pid));
  let done = false;
  const work = vi.fn(async () => {
    await delay(150);
    done = true;
  });
  await Promise.all([1, 2, 3].map(() => ensure(join(folder, 'lock'), () => done, work)));
  expect(work).toHaveBeenCalledTimes(1);
});

test('work that fails is tried again', async () => {
  const work = vi.fn().mockRejectedValueOnce(new Error('offline'));
  await expect(ensure(join(folder, 'lock'), () => false, work)).rejects.toThrow('offline');
  await ensure(join(folder, 'lock'), () => false, work);
  expect(work).toHaveBeenCalledTimes(2);
});

test("a program's exit status comes back", async () => {
  expect(await run(process.execPath, ['-e', 'process.exit(2)'])).toBe(2);
});
