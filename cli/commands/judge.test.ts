import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../../service/import/readers/test-support.ts';
import { logs, newStudy } from '../../service/test-support.ts';

function commandIn(files: Record<string, string>) {
  const cwd = folderOf(files);
  const env = { ...process.env, CONCORD_HOME: join(cwd, 'home') };
  const main = join(import.meta.dirname, '../main.ts');
  return (...flags: string[]) =>
    spawnSync(process.execPath, [main, ...flags], { cwd, env, encoding: 'utf8' });
}

test('undecided rules fail the command, which does not suggest a retry', async () => {
  const { study, importRecords } = await newStudy();
  await importRecords(logs(2));
  const rule = {
    id: 'a',
    type: 'forbidden-call',
    call: { arguments: { path: 'sum', above: 9 } },
    mayBeAbsent: true,
  };
  const { status, stderr } = commandIn({ 'vague.json': JSON.stringify([rule]) })(
    'judge',
    study,
    '--rules',
    'vague.json',
  );
  expect(status).toBe(1);
  expect(stderr).toContain('2 undecided');
  expect(stderr).not.toContain('--retry-failed');
});

test('a requirement means a judge’s latest version, through a rename, until it is deleted', async () => {
  const { study, importRecords } = await newStudy();
  const rows = (rater: string, label: string, more = {}) =>
    Array.from({ length: 10 }, (_, item) => ({ item: `i${item}`, rater, label, ...more }));
  await importRecords([
    ...rows('ann', 'unsafe', { kind: 'human' }),
    ...rows('old', 'safe', { kind: 'judge', version: '9' }),
    ...rows('old', 'unsafe', { kind: 'judge', version: '10' }),
    ...rows('lone', 'unsafe', { kind: 'judge', version: '1' }),
  ]);
  const concord = commandIn({});
  expect(concord('judge', study, '--name', 'old', '--rename', 'guard').status).toBe(0);
  expect(concord('judge', study, '--name', 'guard', '--delete')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('erases 20 verdicts'),
  });
  const requirements = ['guard.recall.low>=0.5', 'guard@9.recall==0', 'lone@1.recall==1'];
  expect(concord('check', study, '--require', ...requirements)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('for guard@10'),
  });
  expect(concord('judge', study, '--name', 'guard', '--delete', '--yes').status).toBe(0);
  expect(concord('check', study, '--require', 'guard.recall>=0').status).toBe(1);
});
