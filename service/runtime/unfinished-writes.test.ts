import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderOf } from '../import/readers/test-support.ts';
import { laptopOf } from '../packets/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { LongWrite } from './long-writes.ts';

/** The next long write commits this many of its steps, and then the disk is full. */
function fillDiskAfter(steps) {
  const { commit } = LongWrite.prototype;
  const spy = vi.spyOn(LongWrite.prototype, 'commit').mockImplementation(() => {
    spy.mockRestore();
    throw Object.assign(new Error('full'), { code: 'SQLITE_FULL' });
  });
  for (let step = 0; step < steps; step++) {
    spy.mockImplementationOnce(function (write) {
      return commit.call(this, () => write(0));
    });
  }
  onTestFinished(() => spy.mockRestore());
}

test('no figure or file comes from a half-removed import, and opening the study finishes it', async () => {
  const { call, study, importRecords, report, exported } = await newStudy();
  await importRecords(logs(2, 'other'));
  await importRecords(logs(50));
  const [{ key }] = await call('import.list', { study });
  fillDiskAfter(2);
  await expect(call('import.remove', { study, key })).rejects.toMatchObject({ code: 'disk-full' });

  const partly = expect.stringContaining('partly removed');
  expect(await call('study.get', { study })).toMatchObject({
    trajectories: 32,
    unfinished: partly,
  });
  const path = join(folderOf({}), 'out.concord');
  for (const refused of [
    report,
    () => exported('trajectories'),
    () => call('packet.write', { study, forRater: 'ada', path }),
    () => call('publish.write', { study, path }),
  ]) {
    await expect(refused()).rejects.toMatchObject({ code: 'busy', message: partly });
  }

  expect(await call('study.open', { study })).toMatchObject({ trajectories: 2, unfinished: null });
  await report();
});

test('a half-done merge is named, on the command line too, until its own file has been merged', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(3));
  const ada = laptopOf('ada');
  await call('packet.write', { study, forRater: 'ada', path: ada.path });
  await ada.submit(safety('safe'));
  const older = await ada.sendBack();
  await ada.submit(safety('safe'));
  await ada.submit(safety('unsafe'));
  const file = await ada.sendBack();
  const merge = (file, dryRun = false) => call('packet.merge', { study, files: [file], dryRun });
  const summary = () => call('study.get', { study });

  fillDiskAfter(2);
  await expect(merge(file)).rejects.toMatchObject({ code: 'disk-full' });
  await merge(file, true);
  await merge(older);
  const partly = expect.stringContaining('that ada sent back are only partly merged');
  expect(await summary()).toMatchObject({ raters: [{ labels: 1 }], unfinished: partly });
  expect(JSON.stringify(await call('packet.overview', { study }))).toContain('"mergedAt":null');
  const main = join(import.meta.dirname, '../../cli/main.ts');
  const env = { ...process.env, CONCORD_HOME: folderOf({}) };
  const { stderr } = spawnSync(process.execPath, [main, 'export', study, 'labels'], { env });
  expect(String(stderr)).toEqual(partly);

  await merge(file);
  expect(await summary()).toMatchObject({ raters: [{ labels: 3 }], unfinished: null });
});
