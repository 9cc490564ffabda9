import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { laptopOf } from '../packets/test-support.ts';
import { safety } from '../test-support.ts';
import { backupsToKeep } from './retention.ts';
import { holdClock, overwrite, ruinTable, studyAtWork } from './test-support.ts';

const MINUTE = 60_000;

test('a study is backed up after a minute, and again only once it has changed', async () => {
  const pass = holdClock();
  const { call, study, label, backups } = await studyAtWork();
  pass(MINUTE + 2000);
  // Backups of one study queue up, so this one follows any that has begun.
  await call('backups.take', { study });
  pass(20 * MINUTE);
  await label();
  pass(MINUTE);
  await vi.waitFor(async () => expect((await backups())[0].labels).toBe(2), { timeout: 60_000 });
  const taken = (await backups()).map(({ reason, labels }) => `${reason} ${labels}`);
  expect(taken.sort()).toEqual(['automatic 1', 'automatic 2', 'manual 1']);

  // A month after it has gone, another study's backup clears all but its last.
  await call('study.close', { study });
  rmSync(study);
  pass(31 * 24 * 60 * MINUTE);
  await call('backups.take', { study: (await call('study.create', { name: 'Next' })).path });
  expect(await backups()).toMatchObject([{ labels: 2 }]);
});

test('a packet is one file even while open, and is restored after it is deleted', async () => {
  const { call, study } = await studyAtWork();
  const ben = laptopOf('ben');
  await call('packet.write', { study, forRater: 'ben', path: ben.path });
  await ben.call('study.open', { study: ben.path });
  await ben.submit(safety('unsafe'));
  expect(await ben.call('backups.take', { study: ben.path })).toMatchObject({ labels: 1 });
  expect(readdirSync(ben.home).filter((name) => name.startsWith('packet.'))).toEqual([
    'packet.concord',
  ]);
  await ben.submit(safety('safe'));
  await ben.call('study.close', { study: ben.path });

  rmSync(ben.path);
  const [{ name: backup }] = (await ben.call('backups.list', { study: ben.path })).backups;
  await ben.call('backups.restore', { study: ben.path, backup });
  // The label made since comes back from the copy of a rater's work that packets keep.
  expect((await ben.queueView()).queue.labelled).toBe(2);
});

test('a restore keeps the newer labels in the earlier file, and refuses a bad backup', async () => {
  const { call, study, label, labelsIn, files } = await studyAtWork();
  const { name: backup } = await call('backups.take', { study });
  await label();
  const { keptAs } = await call('backups.restore', { study, backup });
  expect(files()).toEqual(['Test (before restore).concord', 'Test.concord']);
  expect([await labelsIn(study), await labelsIn(keptAs)]).toEqual([1, 2]);

  await label();
  ruinTable(join((await call('backups.list', { study })).folder, backup), 'label_events');
  await expect(call('backups.restore', { study, backup })).rejects.toThrow('itself been damaged');
  await expect(call('backups.restore', { study, backup: `../${backup}` })).rejects.toMatchObject({
    code: 'not-found',
  });
  expect(await labelsIn(study)).toBe(2);
});

test('a damaged study never becomes a backup, and is kept byte for byte', async () => {
  const { call, study, labelsIn } = await studyAtWork();
  const { name: backup } = await call('backups.take', { study });
  await call('study.close', { study });
  ruinTable(study, 'transcripts');
  await expect(call('backups.take', { study })).rejects.toMatchObject({ code: 'damaged' });
  expect((await call('backups.problem', { study })).code).toBe('damaged');
  const { folder } = await call('backups.list', { study });
  expect(readdirSync(folder)).toEqual([backup, `${backup}.json`]);

  await call('study.close', { study });
  overwrite(study, 0, 100);
  const bytes = readFileSync(study);
  const { keptAs } = await call('backups.restore', { study, backup });
  expect([readFileSync(keptAs).equals(bytes), await labelsIn(study)]).toEqual([true, 1]);
});

test('quitting during a backup leaves one file, and no half a backup', async () => {
  const { service, call, study, files } = await studyAtWork();
  const taken = call('backups.take', { study }).catch((error) => error);
  const { folder } = await call('backups.list', { study });
  await vi.waitFor(() => readdirSync(folder), { interval: 1, timeout: 60_000 });
  await service.close();
  expect(files()).toEqual(['Test.concord']);
  await taken;
  const unfinished = () => readdirSync(folder).filter((file) => file.startsWith('unfinished'));
  await vi.waitFor(() => expect(unfinished()).toEqual([]), { timeout: 60_000 });
});

/** What is left after a backup each hour, with the folder rotated each time. */
function afterHours(hours: number, bytes: number, earlier = []) {
  let kept = earlier;
  for (let hour = 1; hour <= hours; hour++) {
    const takenAt = new Date(Date.UTC(2026, 0, 1, hour)).toISOString();
    const all = [{ takenAt, bytes, reason: 'automatic', owner: 'this' }, ...kept];
    const keep = backupsToKeep(all);
    kept = all.filter((backup) => keep.has(backup));
  }
  return kept;
}

test('rotation keeps the latest four, seven days and four weeks, within its budget', () => {
  const times = (kept) => kept.map(({ takenAt }) => takenAt.slice(5, 13)).join(' ');
  expect(times(afterHours(24 * 58 + 12, 1e6))).toBe(
    '02-28T12 02-28T11 02-28T10 02-28T09 ' +
      '02-27T23 02-26T23 02-25T23 02-24T23 02-23T23 02-22T23 02-18T23 02-11T23',
  );
  expect(afterHours(500, 0.5e9)).toHaveLength(4);
  expect(afterHours(500, 5e9)).toHaveLength(2);
});

test('rotation spares a rescue, and the last backup of the file that had the name before', () => {
  const old = { takenAt: '2025-01-01T00:00:00.000Z', bytes: 5e9 };
  const precious = [
    { ...old, reason: 'rescue', owner: 'this' },
    { ...old, reason: 'automatic', owner: 'another' },
  ];
  expect(afterHours(500, 5e9, precious).slice(2)).toEqual(precious);
});
