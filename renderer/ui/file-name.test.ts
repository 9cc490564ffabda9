import { expect, test } from 'vitest';
import { fileNameFor } from './file-name.ts';

test('a title with separators or hidden characters becomes one plain file name', () => {
  expect(fileNameFor('Pilot 1/2: "gpt\u202e"', '.csv')).toBe('Pilot 1-2- -gpt-.csv');
  expect(fileNameFor('王'.repeat(300), 'json')).toBe(`${'王'.repeat(80)}.json`);
});
