import { closeSync, openSync, readdirSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { connect } from '../../db/sqlite/open.ts';
import { logs, newStudy, safety } from '../test-support.ts';

/** Lets a test pass the service's rounds, and its clock, by hand. Call it before a study opens. */
export function holdClock(): (milliseconds: number) => void {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  return (milliseconds) => vi.advanceTimersByTime(milliseconds);
}

/** An open study in which ada has made one label. */
export async function studyAtWork() {
  const made = await newStudy();
  await made.importRecords(logs(5));
  const ada = made.as('ada');
  const label = () => ada.submit(safety('safe'));
  await label();
  return {
    ...made,
    ada,
    label,
    files: () => readdirSync(dirname(made.study)).sort(),
    backups: async () => (await made.call('backups.list', { study: made.study })).backups,
    async labelsIn(study: string) {
      const { raters } = await made.call('study.open', { study });
      return raters.reduce((sum, { labels }) => sum + labels, 0);
    },
  };
}

export function overwrite(path: string, position: number, length: number): void {
  const file = openSync(path, 'r+');
  writeSync(file, Buffer.alloc(length, 0xab), 0, length, position);
  closeSync(file);
}

/** Ruins the first page of a table, as a bad sector would. */
export function ruinTable(path: string, table: string): void {
  const db = connect(path);
  const [[page = 0] = []] = db.tuples<[number]>(
    'SELECT rootpage FROM sqlite_schema WHERE name = ?',
    table,
  );
  const size = Number(db.pragma('page_size'));
  db.close();
  overwrite(path, (page - 1) * size, size);
}
