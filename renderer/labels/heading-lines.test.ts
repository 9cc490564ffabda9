import { expect, test } from 'vitest';
import { headingLines } from './heading-lines.ts';

test('headings keep the words in which judges’ names differ', () => {
  const names = [
    'slow',
    'slow (Platt on safety)',
    'slow (threshold on safety)@1',
    'slow (threshold on safety)@2',
    'fast (Platt on safety)',
    'A judge like no other',
  ];
  expect(names.map((name) => headingLines(name, names))).toEqual([
    ['slow'],
    ['slow', 'Platt'],
    ['slow', 'threshold', '@1'],
    ['slow', 'threshold', '@2'],
    ['fast', 'Platt'],
    ['A judge like no other'],
  ]);
});
