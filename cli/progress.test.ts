import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { progressLine } from './progress.ts';

const job = { title: 'Export', done: 1, total: 4, note: 'a.jsonl', waiting: null };

test('a progress line has a bar, the title, and what holds the job up before its note', async () => {
  expect(await progressLine(job, 80)).toBe('█████░░░░░░░░░░░░░░░   25%  Export  a.jsonl');
  expect(await progressLine({ ...job, waiting: 'Retrying.' }, 80)).toMatch(/Export {2}Retrying\.$/);
});

test('a long or hostile name neither wraps the line nor reaches the terminal', async () => {
  const line = await progressLine({ ...job, title: `\x1b[2J\n${'错误'.repeat(40)}` }, 60);
  expect(stringWidth(line)).toBeOneOf([58, 59]);
  expect(line).not.toMatch(/\p{Cc}/u);
});
