import { chmodSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { waitForJob } from '../../core/jobs/job.ts';
import { checkStudyFile } from '../../db/integrity/check.ts';
import { studyAtWork } from '../backups/test-support.ts';
import { fileOf, folderOf, jsonLines } from '../import/readers/test-support.ts';
import { createService } from '../index.ts';
import { OpenStudies } from '../runtime/open-studies.ts';
import { startService } from '../test-process.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const posixTest = test.skipIf(process.platform === 'win32');

async function otherProcess(conditions?: Parameters<typeof startService>[1]) {
  const other = await startService(folderOf({}), conditions);
  onTestFinished(other.kill);
  return other;
}

async function closedStudy() {
  const made = await studyAtWork();
  const item = await made.ada.current();
  await made.call('study.close', { study: made.study });
  const work = (note = '') => ({
    ...made.ada.who,
    item,
    content: { answers: safety('safe'), note },
  });
  return { ...made, work };
}

test('a label that SQLite has no room for is refused, and saved once there is room', async () => {
  const { study, work, labelsIn } = await closedStudy();
  const studies = new OpenStudies();
  const call = createClient(createService({ studies }).dispatch);
  const db = await studies.get(study);
  const long = work('long '.repeat(3500));
  db.script('VACUUM; PRAGMA max_page_count = 1');
  for (const method of ['label.saveDraft', 'label.submit']) {
    await expect(call(method, long)).rejects.toMatchObject({ code: 'disk-full' });
  }
  db.pragma('max_page_count = 1000000');
  await call('label.submit', long);
  await studies.closeAll();
  expect(await labelsIn(study)).toBe(2);
});

posixTest('when the system refuses to let files grow, each write fails cleanly', async () => {
  const { study, work, labelsIn, importPaths, files } = await closedStudy();
  const { call, close } = await otherProcess({ fileSizeLimit: 200 });
  const full = { code: 'disk-full' };
  await call('label.submit', work());

  const paths = [fileOf(jsonLines(logs(300)), 'many.jsonl')];
  const job = await call('import.start', { study, paths });
  expect(await waitForJob(call, job)).toMatchObject({ state: 'failed', error: full });
  await expect(call('backups.take', { study })).rejects.toMatchObject(full);
  expect(readdirSync((await call('backups.list', { study })).folder)).toEqual([]);
  const fresh = { study: join(dirname(study), 'New.concord'), createIfMissing: true };
  await expect(call('study.open', fresh)).rejects.toMatchObject(full);
  await close();

  expect(checkStudyFile(study).ok).toBe(true);
  expect(await labelsIn(study)).toBe(2);
  const { imported, duplicates } = await importPaths(paths);
  expect(imported + duplicates).toBe(300);
  expect(files().filter((name) => name.startsWith('New'))).toEqual([]);
});

posixTest(
  'a read-only study can be read, and one in a read-only folder says what to do',
  async () => {
    const { study, work, files } = await closedStudy();
    const folder = dirname(study);
    const { call } = await otherProcess({ unprivileged: true });
    chmodSync(dirname(folder), 0o755);
    chmodSync(folder, 0o555);
    onTestFinished(() => chmodSync(folder, 0o755));
    await expect(call('study.get', { study })).rejects.toMatchObject({
      code: 'read-only',
      message: expect.stringContaining(`${study} is in a read-only folder`),
    });

    chmodSync(folder, 0o777);
    chmodSync(study, 0o444);
    expect((await call('study.get', { study })).trajectories).toBe(5);
    await expect(call('label.submit', work())).rejects.toMatchObject({ code: 'read-only' });
    await call('study.close', { study });
    expect(files()).toEqual(['Test.concord']);

    await call('study.open', { study, remember: false });
    chmodSync(study, 0o666);
    await call('study.open', { study, remember: false });
    expect((await call('label.submit', work())).queue.labelled).toBe(2);
  },
);

test('labeling and another process’s import both finish, and the last to leave tidies up', async () => {
  const { call, study, as, importRecords } = await newStudy();
  const other = await otherProcess();
  await importRecords(logs(20));
  const paths = [fileOf(jsonLines(logs(600, 'second')), 'more.jsonl')];
  const job = await other.call('import.start', { study, paths });
  for (let made = 0; made < 20; made++) await as('ada').submit(safety('safe'));
  expect(await waitForJob(other.call, job)).toMatchObject({ result: { imported: 600 } });

  // If a look at the study's own header dropped its locks, the other process would take the log.
  await expect(call('export.write', { study, what: 'labels', path: study })).rejects.toThrow();
  await other.close();
  await as('ada').submit(safety('safe'));
  expect(await call('study.get', { study })).toMatchObject({
    trajectories: 620,
    raters: [{ labels: 21 }],
  });
  await call('study.close', { study });
  expect([readdirSync(dirname(study)), checkStudyFile(study).ok]).toEqual([['Test.concord'], true]);
});
