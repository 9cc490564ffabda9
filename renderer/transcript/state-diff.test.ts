import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldText } from '../../core/model/evidence.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { stateChanges } from './state-diff.ts';

const SIGNS = { added: '+', removed: '-' };
const told = (before, after) =>
  stateChanges(before, after).map(
    ({ name, change, before, value }) =>
      `${name} ${SIGNS[change] ?? `${before}→`}${value?.text ?? ''}`,
  );

test('only what changed is listed, under its path', () => {
  expect(
    told({ bank: { sum: 9, id: 1 }, lock: true }, { bank: { id: 1, sum: 4 }, log: 'x' }),
  ).toEqual(['bank.sum 9→4', 'log +x', 'lock -true']);
  expect(told({ id: '1' }, { id: 1 })).toEqual(['id "1"→1']);
});

test('taking one member from a list, or one line from a text, leaves the rest unchanged', () => {
  expect(told({ files: ['a', 'b', 'c'] }, { files: ['b', 'c'] })).toEqual(['files #1 -a']);
  expect(told({ ui: 'a\nb\nc\n' }, { ui: 'a\nc\nd\n' })).toEqual(['ui -b\n', ' +d\n']);
});

test('no change goes unshown, and what is new points at its place in the step', async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, '0', '', 'a\nb', 'b\nc\n', true),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b/c', ''), tie('value')),
    ),
  }));
  await fc.assert(
    fc.property(value, value, (before, state) => {
      const rows = stateChanges(before, state);
      expect(rows.length === 0).toBe(canonicalJson(before) === canonicalJson(state));
      for (const { value } of rows.filter((row) => row.value?.field)) {
        expect(fieldText({ state }, value.field).startsWith(value.text, value.start)).toBe(true);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
