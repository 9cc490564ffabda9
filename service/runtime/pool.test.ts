import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { fileOf, folderOf, jsonLines } from '../import/readers/test-support.ts';
import { knownQuestions } from '../import/study-questions.ts';
import { createService } from '../index.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { OpenStudies } from './open-studies.ts';
import { runTask, streamTask } from './pool.ts';

/** A study of three trajectories, or a rater's packet of it, with the service's own connection. */
async function opened({ isPacket = false } = {}) {
  const made = await newStudy();
  await made.importRecords(logs(3));
  const study = isPacket ? join(folderOf({}), 'ada.concord') : made.study;
  if (isPacket)
    await made.call('packet.write', { study: made.study, forRater: 'ada', path: study });
  await made.service.close();

  const studies = new OpenStudies();
  const service = createService({ home: folderOf({}), studies });
  onTestFinished(() => service.close());
  return { study, call: createClient(service.dispatch), db: await studies.get(study) };
}

/** Leaves a worker in the middle of a task, with the study open, until its values are taken. */
async function stalledTask(options) {
  const paths = [fileOf(jsonLines(logs(2500)), 'long.jsonl')];
  const stream = streamTask(
    'import.read',
    { paths, options: {}, known: knownQuestions() },
    options,
  );
  const values = stream[Symbol.asyncIterator]();
  await values.next();
  return async () => {
    while (!(await values.next()).done);
  };
}

test('a task reports its progress, and its error keeps its code', async () => {
  const { db, study } = await opened();
  const seen = [];
  const progress = (done, total) => seen.push([done, total]);
  await runTask('publish.write', { path: `${study}.bundle` }, { db, progress });
  expect(seen.at(-1)).toEqual([3, 3]);
  await expect(runTask('import.items', 99, { db })).rejects.toMatchObject({ code: 'not-found' });
});

test('a cancelled task rejects with the signal’s reason, whether or not it had started', async () => {
  const { db, study } = await opened();
  const [early, late] = [new AbortController(), new AbortController()];
  const finish = await stalledTask({ db, signal: late.signal });
  const copying = runTask('backups.copy', { copy: `${study}.copy` }, { db, signal: early.signal });
  early.abort(new Error('early'));
  await expect(copying).rejects.toThrow('early');
  late.abort(new Error('late'));
  await expect(finish()).rejects.toThrow('late');
  expect(await runTask('import.list', null, { db })).toHaveLength(1);
  expect(existsSync(`${study}.copy`)).toBe(false);
});

test.each([false, true])(
  'a label commits, and a short task runs, while a worker reads (in a packet: %s)',
  async (isPacket) => {
    const { db, call, study } = await opened({ isPacket });
    const finish = await stalledTask({ db });
    const who = { study, rater: 'ada' };
    const { item } = await call('label.current', who);
    await call('label.submit', { ...who, item: item.id, content: { answers: safety('safe') } });
    expect((await runTask('packet.overview', null, { db })).rows).toBeDefined();
    expect((await call('backups.check', { study })).ok).toBe(true);
    await finish();
    expect(db.count('label_events')).toBe(1);
  },
);

test('closing a study stops its tasks, and leaves it as one file', async () => {
  const { db, call, study } = await opened();
  const finish = await stalledTask({ db });
  await call('study.close', { study });
  expect(readdirSync(dirname(study)).filter((name) => /concord-(wal|shm)$/.test(name))).toEqual([]);
  await expect(finish()).rejects.toMatchObject({ code: 'unavailable' });
  await expect(runTask('import.list', null, { db })).rejects.toMatchObject({ code: 'unavailable' });
});

test('a worker that looks at an open study’s file does not drop the process’s locks on it', async () => {
  const { db, study } = await opened();
  await expect(runTask('publish.write', { path: study }, { db })).rejects.toThrow('is a study');
  const takeOver = `new (require('better-sqlite3'))(process.argv[1], { timeout: 0 })
    .exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE')`;
  const { stderr } = spawnSync(process.execPath, ['-e', takeOver, study], { encoding: 'utf8' });
  expect(stderr).toContain('SQLITE_BUSY');
});
