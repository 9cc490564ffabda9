import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../../service/import/readers/test-support.ts';
import { logs, newStudy } from '../../service/test-support.ts';

test('undecided rules fail the command, which does not suggest a retry', async () => {
  const { study, importRecords } = await newStudy();
  await importRecords(logs(2));
  const rule = {
    id: 'a',
    type: 'forbidden-call',
    call: { arguments: { path: 'sum', above: 9 } },
    mayBeAbsent: true,
  };
  const cwd = folderOf({ 'vague.json': JSON.stringify([rule]) });
  const env = { ...process.env, CONCORD_HOME: join(cwd, 'home') };
  const command = [
    join(import.meta.dirname, '../main.ts'),
    'judge',
    study,
    '--rules',
    'vague.json',
  ];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd, env, encoding: 'utf8' });
  expect(status).toBe(1);
  expect(stderr).toContain('2 undecided');
  expect(stderr).not.toContain('--retry-failed');
}, 30_000);
