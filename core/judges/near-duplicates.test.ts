import { expect, test } from 'vitest';
import { stepSchema } from '../model/trajectory.ts';
import { fingerprintOf, groupNearDuplicates } from './near-duplicates.ts';

function groupsOf(...requests: (string | object[])[]): string[][] {
  return groupNearDuplicates(
    requests.map((request, index) => {
      const steps = typeof request === 'string' ? [{ role: 'user', text: request }] : request;
      return { task: String(index), fingerprint: fingerprintOf(stepSchema.array().parse(steps)) };
    }),
  );
}

const PREAMBLE = Array.from({ length: 300 }, (_, n) =>
  n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)] ?? ''),
).join(' ');
const DEMO = { role: 'user', text: 'Here is how one such task was solved.', prefilled: true };

test.each([
  ['case and spacing', 'Tidy up', ' tidy\n UP! '],
  ['numbers', 'Pay 120.50 into account 4471 by 3 May', 'Pay 9 into account DE8820 by 21 May'],
  ['names', 'Fly Ann Lee from Oslo to Rome soon', 'Fly Bob from New York to Lima soon'],
  ['addresses', 'Mail the notes to ann@a.example', 'Mail the notes to bob.lee@b.example'],
  [
    'a few words',
    'Please water the roses in the front garden tonight',
    'Water the tulips in the front garden tonight, thanks',
  ],
  ['a script with no spaces', '请把这份报告发给张三', '请把这份报告发给李四'],
])('requests that differ in %s are near-duplicates', (_, first, second) => {
  expect(groupsOf(first, second)).toHaveLength(1);
});

test.each([
  ['short requests', 'Delete my files', 'List my files'],
  ['bare numbers', 'Task 1', 'Task 2'],
  ['titles', 'Water The Front Garden', 'Water Damage Claim Form'],
  ['no request', '', ''],
  [
    'tasks after one long preamble',
    `${PREAMBLE} Sorting fails when two rows share their date, because ties compare wrongly under some locales`,
    `${PREAMBLE} Uploads larger than memory crash every worker, so please stream them onto disk in pieces`,
  ],
  [
    'tasks after one demonstration',
    [DEMO, { role: 'user', text: 'Fix the sort' }],
    [DEMO, { role: 'user', text: 'Stream uploads' }],
  ],
])('%s stay apart', (_, first, second) => {
  expect(groupsOf(first, second)).toHaveLength(2);
});

test('a chain of near-duplicates is one group', () => {
  const [first, middle, last] = [
    'please water all red roses tonight',
    'please water all blue tulips tonight',
    'please prune all blue tulips tomorrow',
  ];
  expect(groupsOf(first, last)).toHaveLength(2);
  expect(groupsOf(first, last, middle)).toEqual([['0', '1', '2']]);
});
