import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../../service/import/readers/test-support.ts';
import { judgedStudy } from '../../service/judges/test-support.ts';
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

test('a command of an earlier release carries on with its version, whose defaults were others', async () => {
  const { call, study, ended, definition, server } = await judgedStudy(2, () => '[Answer] safe');
  const model = 'gemini-2.5-pro';
  const { hasDefaultLimit, ...earlier } = { ...definition, model, probability: 'logprobs' };
  const ref = await call('judge.save', { study, judge: model, definition: earlier });
  await ended(await call('judge.start', { study, ...ref }));

  const concord = commandIn({});
  const flags = ['judge', study, '--endpoint', server.url, '--model', model];
  expect(concord(...flags).stdout).toContain('version 1: 0 judged, 0 failed, 2 skipped');
  concord(...flags, '--max-tokens', '512', '--write-batch', 'batch.jsonl');
  expect((await call('judge.list', { study })).versions.at(-1)).toMatchObject({
    version: '2',
    definition: { maxTokens: 512, hasDefaultLimit: false, probability: 'stated' },
  });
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

test('a version that is already running is refused before anything is said to be sent', async () => {
  const reply = Promise.withResolvers<string>();
  const { call, study, ended, definition, server } = await judgedStudy(2, () => reply.promise);
  const ref = await call('judge.save', { study, judge: 'busy', definition });
  const job = await call('judge.start', { study, ...ref });
  const { stderr } = commandIn({})('judge', study, '--name', 'busy', '--endpoint', server.url);
  reply.resolve('[Answer] safe');
  await ended(job);
  expect(stderr).toContain('already running');
  expect(stderr).not.toContain('Sending');
});
