import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { fileOf, folderOf } from '../../service/import/readers/test-support.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import { readSettings } from '../study/settings.ts';
import { createStudyFile, openStudyFile } from './open.ts';

function closedStudy() {
  const folder = folderOf({});
  const path = join(folder, 'Pilot.concord');
  createStudyFile(path).close();
  return { folder, path };
}

test('a study syncs every commit, and is one file once closed', async () => {
  const { folder, path } = closedStudy();
  const db = await openStudyFile(path);
  expect([db.pragma('synchronous'), db.pragma('journal_mode')]).toEqual([2, 'wal']);
  expect(readSettings(db)).toMatchObject({ name: 'Pilot', mode: 'blind-then-reveal' });
  db.close();
  expect(readdirSync(folder)).toEqual(['Pilot.concord']);
});

test('an upgrade follows a backup of the format before it', async () => {
  const { path } = closedStudy();
  const version = MIGRATIONS.length;
  const db = await openStudyFile(path, [...MIGRATIONS, 'CREATE TABLE later (x)']);
  expect([db.pragma('user_version'), db.count('later')]).toEqual([version + 1, 0]);
  db.close();
  const backup = await openStudyFile(`${path}.format-${version}.backup`);
  expect(readSettings(backup).name).toBe('Pilot');
  backup.close();
});

test('a migration that fails changes nothing', async () => {
  const { path } = closedStudy();
  const broken = "UPDATE study SET name = 'Lost'; SELECT nonsense FROM nowhere";
  await expect(openStudyFile(path, [...MIGRATIONS, broken])).rejects.toThrow('nowhere');
  const db = await openStudyFile(path);
  expect(readSettings(db).name).toBe('Pilot');
  db.close();
});

test('a newer, foreign or missing file is refused untouched', async () => {
  const { folder, path: newer } = closedStudy();
  (await openStudyFile(newer, [...MIGRATIONS, 'CREATE TABLE later (x)'])).close();
  const foreign = join(folder, 'foreign.concord');
  new Database(foreign).exec('CREATE TABLE notes (text)').close();

  for (const [path, code] of [
    [newer, 'newer-format'],
    [foreign, 'not-a-study'],
    [fileOf('item,rater,label\n'), 'not-a-study'],
    [fileOf(''), 'not-a-study'],
  ]) {
    const before = readFileSync(path);
    await expect(openStudyFile(path)).rejects.toMatchObject({ code });
    expect(readFileSync(path).equals(before)).toBe(true);
  }
  const missing = join(folder, 'missing.concord');
  await expect(openStudyFile(missing)).rejects.toMatchObject({ code: 'not-found' });
  expect(existsSync(missing)).toBe(false);
});
