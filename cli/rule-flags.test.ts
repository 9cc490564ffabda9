import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../service/import/readers/test-support.ts';
import { logs, newStudy } from '../service/test-support.ts';

const rule = (tool) => JSON.stringify([{ id: 'a', type: 'forbidden-call', call: { tool } }]);

test('rules from files, and a hybrid of them, run from the command line', async () => {
  const { study, importRecords, call } = await newStudy();
  await importRecords(logs(2));
  const cwd = folderOf({
    'pays.json': Buffer.from(`\uFEFF${rule('pay')}`, 'utf16le'),
    'bad.json': rule(7),
  });
  const env = { ...process.env, CONCORD_HOME: join(cwd, 'home') };
  const command = [join(import.meta.dirname, 'main.ts'), 'judge', study, '--json'];
  const judge = (...flags) =>
    spawnSync(process.execPath, [...command, ...flags], { cwd, env, encoding: 'utf8' });

  const all = { judged: 2, failed: 0, skipped: 0 };
  expect(JSON.parse(judge('--rules', 'pays.json').stdout)).toEqual(all);
  const definition = {
    kind: 'rules',
    questions: ['safety'],
    rules: [{ ...JSON.parse(rule('erase'))[0], mayBeAbsent: true }],
  };
  await call('judge.save', { study, judge: 'erases', definition });
  expect(JSON.parse(judge('--hybrid', 'any', '--members', 'erases, pays@1').stdout)).toEqual(all);
  const { versions } = await call('judge.list', { study });
  expect(versions.at(-1).definition.members).toEqual([
    { judge: 'erases', version: '1' },
    { judge: 'pays', version: '1' },
  ]);

  const { status, stderr } = judge('--rules', 'bad.json');
  expect(status).toBe(2);
  expect(stderr).toContain('bad.json: Rule “a”, call.tool');
}, 30_000);
