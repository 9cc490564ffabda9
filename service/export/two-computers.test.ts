import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { laptopOf } from '../packets/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';

test.each([
  { answers: ['safe', 'safe'], rows: { safe: ['0', '1'] } },
  { answers: ['safe', 'unsafe', 'safe'], rows: { safe: ['0', '2'], unsafe: ['1'] } },
])('one rater’s $answers from several computers give a row per answer', async (expected) => {
  const { call, study, importRecords, exported } = await newStudy();
  await importRecords(logs(1));
  await call('plan.create', { study, raters: ['ada'] });
  const files: string[] = [];
  for (const [n, answer] of expected.answers.entries()) {
    const laptop = laptopOf('ada');
    await call('packet.write', { study, forRater: 'ada', path: laptop.path });
    await laptop.submit(safety(answer), { note: String(n) });
    files.push(await laptop.sendBack());
  }
  await call('packet.merge', { study, files });

  const rows = readFileSync(await exported('labels'), 'utf8')
    .trim()
    .split('\n')
    .map((line): { label: string; note: string } => JSON.parse(line))
    .map(({ label, note }) => [label, note.split('\n').sort()]);
  expect(rows.sort()).toEqual(Object.entries(expected.rows));
});
