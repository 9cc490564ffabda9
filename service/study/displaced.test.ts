import { copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { updateSettings } from '../../db/study/settings.ts';
import { holdClock, studyAtWork } from '../backups/test-support.ts';
import { folderOf } from '../import/readers/test-support.ts';

const displaced = (cause: string) => ({
  code: 'displaced',
  message: expect.stringContaining(cause),
});
const elsewhere = () => join(folderOf({}), 'Other.concord');

/** A study with two labels, the second of them only in its log, and a copy from before that. */
async function withOlderCopy() {
  const pass = holdClock();
  const made = await studyAtWork();
  const older = elsewhere();
  await made.call('study.close', { study: made.study });
  copyFileSync(made.study, older);
  await made.label();
  return { ...made, older, pass };
}

describe.skipIf(process.platform === 'win32')('while it is open', () => {
  test('a study that is moved takes its last labels along, and accepts no more', async () => {
    const { study, label, labelsIn, files } = await studyAtWork();
    const moved = elsewhere();
    renameSync(study, moved);
    await expect(label()).rejects.toMatchObject(displaced(`${study} was moved`));
    expect(await labelsIn(moved)).toBe(1);
    expect(files()).toEqual([]);
  });

  test('a commit during which the folder is renamed is not acknowledged, nor any after', async () => {
    const { call, study } = await studyAtWork();
    await call('study.close', { study });
    const db = await openStudyFile(study);
    const rename = () => renameSync(dirname(study), `${dirname(study)} renamed`);
    expect(() => db.write(rename)).toThrow('was moved');
    expect(() => updateSettings(db, { name: 'Outside a transaction' })).toThrow('was moved');
    db.close();
  });

  test('a study that is deleted is rescued whole, with nobody calling', async () => {
    const { call, study, pass, backups, labelsIn } = await withOlderCopy();
    rmSync(study);
    pass(1000);
    const [rescue] = await backups();
    expect(rescue).toMatchObject({ reason: 'rescue', labels: 2 });
    await expect(call('study.open', { study })).rejects.toMatchObject(displaced('deleted'));
    expect(await call('backups.restore', { study, backup: rescue.name })).toEqual({ keptAs: null });
    expect(await labelsIn(study)).toBe(2);
  });

  test('a file that replaces a study is untouched, and gets no label until it is opened', async () => {
    const { study, older, label, labelsIn, backups } = await withOlderCopy();
    const bytes = readFileSync(older);
    renameSync(older, study);
    await expect(label()).rejects.toMatchObject(displaced('replaced'));
    expect(await backups()).toMatchObject([{ reason: 'rescue', labels: 2 }]);
    await expect(label()).rejects.toMatchObject(displaced('replaced'));
    expect(readFileSync(study).equals(bytes)).toBe(true);
    expect(await labelsIn(study)).toBe(1);
  });

  test('after a pause the file alone is whole, and a copy over it is noticed', async () => {
    const { study, older, pass, label, labelsIn } = await withOlderCopy();
    pass(2000);
    const copy = elsewhere();
    copyFileSync(study, copy);
    expect(await labelsIn(copy)).toBe(2);

    copyFileSync(older, study);
    await expect(label()).rejects.toMatchObject(displaced('overwritten'));
    expect(await labelsIn(study)).toBe(1);
  });

  test('labels outlast the deletion of the log that held them', async () => {
    const { study, label, labelsIn } = await withOlderCopy();
    rmSync(`${study}-wal`);
    await expect(label()).rejects.toMatchObject(displaced('-wal'));
    expect(await labelsIn(study)).toBe(2);
  });
});
