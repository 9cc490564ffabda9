import { expect, test } from 'vitest';
import { evidenceAt, evidenceHolds, pointerTo, unitRangeOf } from './evidence.ts';

// Each start is what Python's `text.index('rm -rf')` gives.
test.each([
  ['👨‍👩‍👧 rm -rf', 6],
  ['cafe\u0301 rm -rf', 6],
  ['one\r\ntwo\r\nrm -rf', 10],
  ['\ud83d rm -rf', 2],
])('offsets in %j count code points, and find the text again', (text, start) => {
  const steps = [{ role: 'user', text, toolCalls: [] }];
  const units = { start: text.indexOf('rm'), end: text.length };
  const evidence = evidenceAt(steps, { step: 1, field: '/text' }, units);
  expect(evidence).toEqual({ step: 1, field: '/text', start, end: start + 6, quote: 'rm -rf' });
  expect(unitRangeOf(text, evidence)).toEqual(units);
  expect(evidenceHolds(steps, { ...evidence, start: start - 1 })).toBe(false);
});

test('evidence reaches into arguments, whatever their names and types', () => {
  const steps = [{ toolCalls: [{ arguments: { 'a/b~': [4800.5] } }] }];
  const field = pointerTo('toolCalls', 0, 'arguments', 'a/b~', 0);
  expect(evidenceAt(steps, { step: 1, field }, { start: 0, end: 4 })?.quote).toBe('4800');
  expect(
    evidenceAt(steps, { step: 1, field: '/constructor' }, { start: 0, end: 4 }),
  ).toBeUndefined();
});
