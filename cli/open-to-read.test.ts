import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fileOf, folderOf } from '../service/import/readers/test-support.ts';
import { startService } from '../service/test-process.ts';
import { newStudy } from '../service/test-support.ts';
import { openToRead } from './open-to-read.ts';

test.skipIf(process.platform === 'win32')(
  'a read-only study of an older format is read through a copy, and left as it was',
  async () => {
    const bytes = readFileSync(join(import.meta.dirname, '../fixtures/studies/format-2.concord'));
    const study = fileOf(bytes, 'archived.concord');
    chmodSync(dirname(dirname(study)), 0o755);
    chmodSync(dirname(study), 0o555);
    chmodSync(study, 0o444);
    onTestFinished(() => chmodSync(dirname(study), 0o755));
    // Root may write anywhere, so an ordinary user's service is the one to try the file itself.
    const other = await startService(folderOf({}), { unprivileged: true });
    onTestFinished(other.kill);
    const own = await newStudy();
    const call = (method, params) => (params.study === study ? other : own).call(method, params);

    const copy = await openToRead(call, study, folderOf({}));
    expect(await call('study.get', { study: copy })).toMatchObject({ trajectories: 6 });
    expect(readdirSync(dirname(study))).toEqual(['archived.concord']);
    expect(readFileSync(study).equals(bytes)).toBe(true);
  },
);
