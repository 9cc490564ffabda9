import { copyFileSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { waitForJob } from '../../core/jobs/job.ts';
import { JobTable, openJobFile } from '../../db/jobs/job-table.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { textIn } from '../../db/text/test-support.ts';
import { fileOf, folderOf, jsonLines } from '../import/readers/test-support.ts';
import { createService } from '../index.ts';
import { judgedStudy, storedVerdicts } from '../judges/test-support.ts';
import { startService } from '../test-process.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const SAFE = '[Answer] safe';
const PATIENCE = { timeout: 20_000 };

/** A study whose judge answers `free` calls, and then none until `release` is called. */
async function heldStudy(count, free = 0) {
  const gate = Promise.withResolvers();
  const made = await judgedStudy(count, (_, index) => (index < free ? SAFE : gate.promise));
  const calls = (n) => vi.waitFor(() => expect(made.server.received).toHaveLength(n), PATIENCE);
  return { ...made, calls, release: () => gate.resolve(SAFE) };
}

async function otherProcess(home = folderOf({}), conditions = {}) {
  const other = await startService(home, conditions);
  onTestFinished(other.kill);
  return other;
}

function serviceAt(home) {
  const service = createService({ home });
  onTestFinished(() => service.close());
  return createClient(service.dispatch);
}

test('a retry asks only about the failures, and the version counts those of every run', async () => {
  let isFailing = true;
  const { run, call, study, server } = await judgedStudy(40, (_, index) =>
    isFailing && index % 4 === 0 ? 'No idea.' : SAFE,
  );
  expect(await run({ scope: { limit: 12 } })).toMatchObject({ judged: 9, failed: 3 });
  isFailing = false;
  expect(await run({ scope: { limit: 14 } })).toMatchObject({ judged: 2, failed: 0 });
  expect((await call('judge.list', { study })).versions).toMatchObject([{ retriable: 3 }]);
  expect(await run({ scope: { retryFailed: true } })).toMatchObject({ judged: 3, total: 3 });
  expect(server.received).toHaveLength(12 + 2 + 3);
});

test('a hybrid of undecided rules has nothing to retry', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(2));
  const save = (judge, definition) =>
    call('judge.save', { study, judge, definition: { questions: ['safety'], ...definition } });
  const vague = (above) => ({
    kind: 'rules',
    rules: [
      {
        id: 'a',
        type: 'forbidden-call',
        call: { arguments: { path: 'sum', above } },
        mayBeAbsent: true,
      },
    ],
  });
  const members = [await save('one', vague(1)), await save('two', vague(2))];
  const hybrid = await save('both', { kind: 'hybrid', method: 'majority', members });
  await waitForJob(call, await call('judge.start', { study, ...hybrid }));
  const { versions } = await call('judge.list', { study });
  expect(versions.at(-1)).toMatchObject({ failed: 2, retriable: 0 });
});

test('a job in another process is seen, not doubled, interrupted by a kill, and resumed', async () => {
  const { call, study, save, server, calls, release, resume } = await heldStudy(40, 10);
  const other = await otherProcess();
  await other.call('judge.allowHost', { endpoint: server.url });
  const { id } = await other.call('judge.start', await save());
  await calls(14);
  const running = { id, state: 'running', isElsewhere: true, done: 10, total: 40 };
  expect(await call('job.list', { study })).toMatchObject([running]);
  await expect(resume(id)).rejects.toMatchObject({ code: 'busy' });
  await expect(call('judge.start', await save())).rejects.toMatchObject({ code: 'busy' });

  await other.kill();
  expect(await call('job.list', { study })).toMatchObject([{ state: 'interrupted', done: 10 }]);
  release();
  expect(await resume(id)).toMatchObject({ state: 'finished', judged: 40, total: 40 });
  // Only the four that were in flight at the kill are asked again.
  expect(server.received).toHaveLength(40 + 4);
  expect(await call('job.list', { study })).toEqual([]);
});

test('a job is cancelled from another service, and keeps the calls that it has paid for', async () => {
  const { call, study, save, ended, server, calls, release } = await heldStudy(40);
  const job = await call('judge.start', { ...(await save()), limits: { perMinute: 1 } });
  await calls(1);
  const elsewhere = serviceAt(folderOf({}));
  const cancelling = elsewhere('job.cancel', job);
  release();
  await cancelling;
  expect(await ended(job)).toMatchObject({ state: 'cancelled', judged: 1 });
  expect(await elsewhere('judge.jobs', { study })).toMatchObject([{ state: 'cancelled' }]);
  expect(server.received).toHaveLength(1);
});

test('a process that has lost its lease writes nothing more, and asks nothing more', async () => {
  const { call, study, save, ended, server, calls, release } = await heldStudy(40);
  const job = await call('judge.start', await save());
  await calls(4);
  const db = await openStudyFile(study);
  onTestFinished(() => db.close());
  const table = new JobTable(db);
  const record = table.find(job.id);
  const taken = { ...record, lease: { ...record.lease, token: 'theirs', host: 'another' } };
  table.save(taken);
  const ending = ended(job);
  release();
  expect(await ending).toMatchObject({ state: 'interrupted', judged: 0 });
  expect([storedVerdicts(study), server.received.length]).toEqual([[], 4]);
  expect(table.find(job.id)).toEqual(taken);

  // Nobody can ask whether a process on another host lives, so its lease has to run out.
  expect(await call('job.list', { study })).toMatchObject([{ state: 'running' }]);
  table.save({ ...taken, lease: { ...taken.lease, expiresAt: Date.now() - 1 } });
  expect(await call('job.list', { study })).toMatchObject([{ state: 'interrupted' }]);
});

test('a job goes on when a client closes the study, which closes after it', async () => {
  const { call, study, save, ended, calls, release } = await heldStudy(12);
  const job = await call('judge.start', await save());
  await calls(4);
  await call('study.close', { study });
  const ending = ended(job);
  release();
  expect(await ending).toMatchObject({ state: 'finished', judged: 12 });
  await vi.waitFor(() => expect(readdirSync(dirname(study))).toEqual(['Test.concord']), PATIENCE);
});

test('in a backup a running job is interrupted, and a packet or a bundle has no trace of it', async () => {
  const { call, study, save, calls, as } = await heldStudy(6);
  await as('ada').submit(safety('safe'));
  const { id } = await call('judge.start', await save());
  await calls(4);
  const { name } = await call('backups.take', { study });
  const [copy, packet, bundle] = ['copy', 'packet', 'bundle'].map((file) =>
    join(folderOf({}), `${file}.concord`),
  );
  copyFileSync(join((await call('backups.list', { study })).folder, name), copy);
  await call('packet.write', { study, forRater: 'bo', path: packet });
  await call('publish.write', { study, path: bundle });
  expect([copy, packet, bundle].map((file) => readFileSync(file).includes(id))).toEqual([
    true,
    false,
    false,
  ]);
  expect(await call('job.list', { study: copy })).toMatchObject([{ state: 'interrupted' }]);
});

test('a trajectory that is removed during a run is skipped', async () => {
  const { call, study, save, ended, server, calls, release } = await heldStudy(9);
  const job = await call('judge.start', await save());
  await calls(4);
  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  const ending = ended(job);
  release();
  expect(await ending).toMatchObject({ state: 'finished', judged: 0, skipped: 9 });
  expect(server.received).toHaveLength(4);
});

test('jobs that only read need no write lock and no home folder, and leave the study as it was', async () => {
  const { call: setUp, study, importRecords } = await newStudy();
  await importRecords(logs(3));
  await setUp('study.close', { study });
  const changedAt = statSync(study).mtimeMs;
  const writer = await openStudyFile(study);
  writer.script('BEGIN IMMEDIATE');
  const path = join(folderOf({}), 'out.jsonl');
  for (const home of [folderOf({}), join(fileOf('A file, not a folder.'), 'home')]) {
    const call = serviceAt(home);
    expect(await call('export.write', { study, what: 'trajectories', path })).toMatchObject({
      rows: 3,
    });
    await call('report.build', { study });
    expect(await call('job.list', { study })).toEqual([]);
    await call('study.close', { study });
  }
  writer.close();
  expect(statSync(study).mtimeMs).toBe(changedAt);
});

test.each([
  ['export.write', { what: 'trajectories' }],
  ['packet.write', { forRater: 'bo' }],
  ['publish.write', { transcripts: true }],
])('%s, cancelled, leaves what was there before and no partial file', async (method, params) => {
  const { call, study, importRecords, as } = await newStudy();
  await importRecords(logs(1500));
  await as('ada').submit(safety('safe'));
  const folder = folderOf({ 'out.jsonl': 'Earlier.' });
  const path = join(folder, 'out.jsonl');
  const writing = call(method, { study, path, ...params }).catch((error) => error);
  while (readdirSync(folder).length === 1) await new Promise(setImmediate);
  const [{ id }] = await call('job.list', { study });
  await call('job.cancel', { study, id });
  expect(await writing).toMatchObject({ code: 'cancelled' });
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['out.jsonl'], 'Earlier.']);
  expect(await call('job.list', { study })).toEqual([]);
});

test('a killed import is resumed, and a killed export is run again', async () => {
  const { study } = await newStudy();
  const home = folderOf({});
  const call = serviceAt(home);
  const paths = [fileOf(jsonLines(logs(1500)), 'many.jsonl')];
  const importer = await otherProcess(home);
  const { id } = await importer.call('import.start', { study, paths });
  await importer.kill();
  expect(await call('job.list', { study })).toMatchObject([
    { title: 'Import of many.jsonl', state: 'interrupted', isResumable: true },
  ]);
  await waitForJob(call, await call('job.resume', { study, id }));
  expect((await call('study.get', { study })).trajectories).toBe(1500);

  const folder = folderOf({});
  const request = { study, what: 'trajectories', path: join(folder, 'out.jsonl') };
  const exporter = await otherProcess(home);
  exporter.call('export.write', request).catch(() => {});
  while (readdirSync(folder).length === 0) await new Promise(setImmediate);
  await exporter.kill();
  expect(await call('job.list', { study })).toMatchObject([
    { kind: 'export', state: 'interrupted', isResumable: false },
  ]);
  await call('export.write', request);
  expect([readdirSync(folder), await call('job.list', { study })]).toEqual([['out.jsonl'], []]);
});

test('removing an import erases the paths and errors that job records hold', async () => {
  const body = { error: { message: 'Pay up for zqword', type: 'insufficient_quota' } };
  const { call, study, run } = await judgedStudy(2, () => ({ status: 429, body }));
  await run();
  const home = dirname(dirname(study));
  const importer = await otherProcess(home);
  const paths = [fileOf(jsonLines(logs(1500, 'other')), 'zqfile.jsonl')];
  await importer.call('import.start', { study, paths });
  await importer.kill();
  const marked = () =>
    [
      ['jobs.db', 'zqfile'],
      ['studies/Test.concord', 'zqword'],
    ].filter(([file, mark]) => textIn(join(home, file)).includes(mark));
  expect(marked()).toHaveLength(2);
  for (const { key } of await call('import.list', { study })) {
    await call('import.remove', { study, key });
  }
  expect(marked()).toEqual([]);
});

test('a rater is shown no job, and a record that makes no sense is left out', async () => {
  const { service, call, study, run } = await judgedStudy(1, () => ({ status: 401, body: '' }));
  await run();
  const rater = createClient(service.dispatchAs({ role: 'rater', name: 'ada' }));
  expect(await rater('job.list', { study })).toEqual([]);
  expect(await call('job.list', { study })).toHaveLength(1);
  const db = await openStudyFile(study);
  db.run(`UPDATE jobs SET state = 'odd', lease = '{'`);
  db.close();
  expect(await call('job.list', { study })).toEqual([]);
});

test('a job that the home folder refuses hides no other job, and the next is recorded there', async () => {
  const { service, call, study, home } = await newStudy();
  const file = openJobFile(join(home, 'jobs.db'));
  onTestFinished(() => file.close());
  const record = { id: 'import:1', kind: 'import', title: 'Import', state: 'running', done: 0 };
  const unset = {
    total: null,
    error: null,
    lease: null,
    isRoutine: false,
    isCancelRequested: false,
  };
  const checkpoint = { paths: [fileOf(jsonLines(logs(1)), 'in.jsonl')], options: {} };
  new JobTable(file, realpathSync(study)).save({ ...record, ...unset, checkpoint });
  file.script(`CREATE TRIGGER full BEFORE INSERT ON jobs BEGIN SELECT RAISE(ABORT, 'full'); END`);
  await call('report.build', { study });
  expect(await call('job.list', { study })).toMatchObject([{ state: 'interrupted' }]);
  file.script('DROP TRIGGER full');

  // Only the owner may have this computer's files read, and never on the word of a study.
  const resume = (call, id) => call('job.resume', { study, id });
  const lead = createClient(service.dispatchAs({ role: 'lead', name: 'ada' }));
  await expect(resume(lead, 'import:1')).rejects.toMatchObject({ code: 'forbidden' });
  const db = await openStudyFile(study);
  new JobTable(db).save({ ...record, ...unset, checkpoint, id: 'import:2' });
  db.close();
  await expect(resume(call, 'import:2')).rejects.toMatchObject({ code: 'not-found' });
  const job = await resume(call, 'import:1');
  expect(file.count('jobs WHERE id = ?', job.id)).toBe(1);
  await waitForJob(call, job);
});
