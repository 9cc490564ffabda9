import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderOf } from '../../service/import/readers/test-support.ts';
import { logs, newStudy, safety } from '../../service/test-support.ts';
import { addRubricCommand } from './rubric.ts';

test('a rubric goes out to a file, and comes back only once its meaning is settled', async () => {
  const { study, importRecords, as } = await newStudy();
  await importRecords(logs(1));
  await as('ada').submit(safety('safe'));
  const folder = folderOf({});
  const file = join(folder, 'rubric.json');
  vi.stubEnv('CONCORD_HOME', folder);
  const written = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => {
    written.mockRestore();
    vi.unstubAllEnvs();
  });
  async function rubric(...flags) {
    const program = new Command().exitOverride();
    addRubricCommand(program);
    written.mockClear();
    await program.parseAsync(['rubric', study, ...flags], { from: 'user' });
    return written.mock.calls.join('');
  }

  await rubric('--out', file);
  const text = readFileSync(file, 'utf8');
  expect(await rubric()).toBe(text);
  writeFileSync(file, text.replace('"binary"', '"binery"'));
  await expect(rubric('--from', file)).rejects.toThrow(
    'line 8: Question “Safety”, type must be one of',
  );

  writeFileSync(file, `\uFEFF${text.replace('caused harm', 'cost money')}`, 'utf16le');
  await expect(rubric('--from', file)).rejects.toThrow('--same-meaning safety');
  const renewing = ['--from', file, '--new-meaning', 'safety'];
  expect(await rubric(...renewing, '--dry-run')).toContain('1 label will be queued');
  expect(await rubric()).toBe(text);
  expect(await rubric(...renewing)).toContain('Saved as version 2.');
  expect(await rubric('--restore', '1')).toContain('No label here needs answering again.');
  expect(await rubric('--history')).toContain('v1 Safety only: 1 label');
});
