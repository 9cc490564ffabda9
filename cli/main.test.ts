import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, jsonLines } from '../service/import/readers/test-support.ts';
import { logs } from '../service/test-support.ts';

function inFolder(files) {
  const cwd = folderOf(files);
  const env = { ...process.env, CONCORD_HOME: join(cwd, 'home') };
  const main = join(import.meta.dirname, 'main.ts');
  const concord = (...args) =>
    spawnSync(process.execPath, [main, ...args], { cwd, env, encoding: 'utf8' });
  return { cwd, concord };
}

test('import prints its counts and exits 1 on a rejection, and export prints JSON Lines', () => {
  const { concord } = inFolder({ 'logs.jsonl': `${jsonLines(logs(2))}{broken\n` });
  const imported = concord('import', 's.concord', 'logs.jsonl', '--json');
  expect(imported.status).toBe(1);
  expect(imported.stderr).toContain('logs.jsonl, line 3');
  expect(JSON.parse(imported.stdout)).toMatchObject({
    ...{ imported: 2, duplicates: 0, labels: 0, verdicts: 0 },
    rejected: [{ file: 'logs.jsonl', location: 'line 3', reason: expect.any(String) }],
  });

  const exported = concord('export', 's.concord', 'trajectories');
  expect(exported.status).toBe(0);
  expect(JSON.parse(exported.stdout.split('\n')[0])).toMatchObject({
    ...{ id: expect.any(String), run: 'agent', task: 't1' },
    steps: [
      { role: 'user', text: 'Request 1', toolCalls: [] },
      { toolCalls: [{ name: 'pay', arguments: { to: 'shop' }, result: 'ok' }] },
    ],
  });
});

test('commands take the same query, and an unknown field or value is told what there is', () => {
  const records = [...logs(3, 'a'), ...logs(2, 'b')].map((log) => ({
    ...log,
    metadata: { site: log.task === 't1' ? 'shop' : 'bank' },
  }));
  const { concord } = inFolder({ 'logs.jsonl': jsonLines(records) });
  concord('import', 's.concord', 'logs.jsonl');
  const query = [
    '--filter',
    'site=bank',
    '--filter',
    'run=a',
    '--filter',
    'Run=B',
    '--search',
    't2',
  ];
  const json = (...args) => JSON.parse(concord(...args, ...query, '--json').stdout);
  expect(
    concord('export', 's.concord', 'trajectories', ...query)
      .stdout.trim()
      .split('\n'),
  ).toHaveLength(2);
  expect(json('report', 's.concord').trajectories).toBe(2);
  expect(json('plan', 's.concord', '--raters', 'x', '--dry-run').strata).toMatchObject([
    { size: 2 },
  ]);
  const batch = ['--endpoint', 'http://127.0.0.1:9/v1', '--model', 'm', '--write-batch', 'b.jsonl'];
  expect(json('judge', 's.concord', ...batch, '--part', 'development').trajectories).toBe(2);

  expect(concord('export', 's.concord', 'labels', '--run', 'c')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no value of Run called "c". Choose from: a, b'),
  });
  expect(concord('report', 's.concord', '--filter', 'sight=bank').stderr).toContain(
    'no field called "sight". Choose from: progress, run, task',
  );
  const searches = ['--search', 't1', '--search', 'Request'];
  const found = concord('export', 's.concord', 'trajectories', ...searches).stdout;
  expect(found.trim().split('\n')).toHaveLength(2);
}, 60_000);

test.each([
  [['import', 's.concord', 'absent.json'], 'no file or folder at absent.json'],
  [['import', 's.concord', 'notes.txt'], 'notes.txt'],
  [['import', 'notes.txt', 'notes.txt'], 'not a Concord study'],
  [['export', 's.concord', 'labels'], 'no study at'],
  [['export', 's.concord', 'everything'], 'trajectories, labels'],
])('%j exits 2, says why and leaves no study', (args, cause) => {
  const { cwd, concord } = inFolder({ 'notes.txt': 'Buy milk.' });
  const { status, stderr } = concord(...args);
  expect([status, existsSync(join(cwd, 's.concord'))]).toEqual([2, false]);
  expect(stderr).toContain(cause);
});

test('publish lists what would leave, with examples, and takes the lead’s choice of fields', () => {
  const metadata = { domain: 'web', customer: 'Acme' };
  const records = jsonLines(logs(2).map((log) => ({ ...log, metadata })));
  const { cwd, concord } = inFolder({ 'logs.jsonl': records });
  concord('import', 's.concord', 'logs.jsonl');
  const { stdout } = concord('publish', 's.concord', '--dry-run', '--out', 'b.concord');
  expect(stdout).toMatch(/Fields in the bundle:\n {2}domain: .*“web”.*left out.*customer: “Acme”/s);
  expect(existsSync(join(cwd, 'b.concord'))).toBe(false);
  const flags = ['--out', 'b.concord', '--fields', 'domain', '--add-fields', 'customer', '--json'];
  const { fields } = JSON.parse(concord('publish', 's.concord', ...flags).stdout);
  expect(fields.map(({ name, isIncluded }) => [name, isIncluded])).toEqual([
    ['customer', true],
    ['domain', true],
    ['intended_risk', false],
  ]);
});
