import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createStudyFile, openStudyFile } from '../../db/sqlite/open.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { LongWrite, noteLabeling } from './long-writes.ts';

/** Thirty steps that each add a row, and take 10 ms of a made-up clock. */
function longWork() {
  const db = createStudyFile(join(folderOf({}), 'study.concord'));
  // It starts at the real time, which the connection may already have noted and would wait for.
  const clock = { now: Math.ceil(performance.now()) };
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => clock.now);
  onTestFinished(() => {
    spy.mockRestore();
    db.close();
  });
  db.script('CREATE TEMP TABLE done (step)');
  const steps = Array.from({ length: 30 }, (_, step) => () => {
    db.run('INSERT INTO done VALUES (?)', step);
    clock.now += 10;
  });
  const commits = [];
  const progress = (done) => {
    commits.push(done);
    clock.now += 5;
  };
  const run = (options) => new LongWrite(db).run(steps, { progress, ...options });
  return { db, clock, commits, run };
}

test('commits are long while nobody labels, and short beside a rater', async () => {
  const { db, clock, commits, run } = longWork();
  await run();
  expect(commits.splice(0)).toEqual([10, 20, 30]);
  noteLabeling(db);
  clock.now += 1000;
  await run();
  expect([commits.length, db.count('done')]).toEqual([30, 60]);
});

test('a dry run keeps nothing, and a cancel keeps what was committed', async () => {
  const { db, run } = longWork();
  await run({ dryRun: true });
  expect(db.count('done')).toBe(0);
  const cancel = new AbortController();
  await expect(run({ signal: cancel.signal, progress: () => cancel.abort() })).rejects.toThrow();
  expect(db.count('done')).toBe(10);
});

test('a label from another process makes the commits short', async () => {
  const { study, as, importRecords } = await newStudy();
  await importRecords(logs(1));
  const db = await openStudyFile(study);
  onTestFinished(() => db.close());
  const write = new LongWrite(db);
  const allowed = () => write.commit((milliseconds) => milliseconds);
  expect(await allowed()).toBe(100);
  await as('ada').submit(safety('safe'));
  expect(await allowed()).toBe(6);
});
