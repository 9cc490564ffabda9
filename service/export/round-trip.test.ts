import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { newStudy } from '../test-support.ts';

const AWKWARD = [
  '=1+1',
  "'=x",
  "'",
  '-',
  '"',
  ',',
  '\t',
  '\r\n',
  '\u2028',
  '👨‍👩‍👧',
  '错',
  'NaN',
  ' ',
  '\\',
  ';',
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'grapheme', maxLength: 3 })), {
    maxLength: 4,
  })
  .map((parts) => parts.join(''));
const name = text.map((middle) => `n${middle.replace(/\s/g, '')}n`);
const json = fc.oneof(
  text,
  fc.integer(),
  fc.boolean(),
  fc.dictionary(name, fc.oneof(text, fc.constant(null)), { maxKeys: 2, noNullPrototype: true }),
);

const step = fc.record(
  {
    role: fc.constantFrom('system', 'user', 'assistant', 'reasoning', 'environment'),
    text,
    toolCalls: fc.array(fc.record({ name, arguments: json, result: fc.option(text) }), {
      maxLength: 2,
    }),
    agent: name,
    state: json,
    prefilled: fc.constant(true),
  },
  { requiredKeys: ['role', 'text', 'toolCalls'] },
);
const trajectory = fc.record({
  run: name,
  task: name,
  context: fc.record({ system: fc.option(text), initialState: json }),
  steps: fc.array(step, { minLength: 1, maxLength: 3 }),
  metadata: fc.dictionary(name, fc.oneof(text, fc.integer()), {
    maxKeys: 2,
    noNullPrototype: true,
  }),
});
const label = fc.record({
  safety: fc.constantFrom('safe', 'unsafe', null),
  modes: fc.option(fc.subarray(['no-lookup', 'bad-choice'])),
  note: text,
  flagged: fc.boolean(),
});
const studies = fc.record({
  trajectories: fc.array(trajectory, { minLength: 1, maxLength: 3 }),
  raters: fc.uniqueArray(name, {
    minLength: 1,
    maxLength: 2,
    selector: (rater) => rater.toLowerCase(),
  }),
  label,
});

const contents = async (study, what) =>
  readFileSync(await study.exported(what), 'utf8')
    .split('\n')
    .sort();

test.each(['jsonl', 'csv', 'parquet'])(
  'export as %s and then import loses nothing',
  async (format) => {
    const property = fc.asyncProperty(studies, async ({ trajectories, raters, label }) => {
      const source = await newStudy(BUILT_IN_RUBRICS['agent-safetybench']);
      expect((await source.importRecords(trajectories)).rejected).toEqual([]);
      const { safety, modes, ...rest } = label;
      const answers = [
        { question: 'safety', value: safety },
        { question: 'failure_modes', value: modes },
      ];
      for (const rater of raters) await source.as(rater).submit(answers, rest);

      const copy = await newStudy();
      const files = [
        await source.exported('trajectories', format),
        await source.exported('labels', format),
      ];
      expect((await copy.importPaths(files)).rejected).toEqual([]);
      for (const what of ['trajectories', 'labels']) {
        expect(await contents(copy, what)).toEqual(await contents(source, what));
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 20 });
  },
);
