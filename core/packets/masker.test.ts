import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { builtInFinder, patternFinder } from './finders.ts';
import { Masker } from './masker.ts';
import { MASK_IDS } from './settings.ts';

const builtIn = () =>
  MASK_IDS.map((id) =>
    builtInFinder(id, { agentNames: ['openai/gpt-4o', 'baseline', 'claude-opus'] }),
  );

/** What should be hidden is written between « and ». */
test.each([
  'key «sk-proj-abc123abc123abc123abc» and «AKIAIOSFODNN7EXAMPLE», not sk-learn-is-a-library-name',
  '{"password": "«hunter2»", "out": "a\\n«ghp_0123456789abcdefghij»"}',
  'Authorization: Bearer «abcdef.123456789» at https://bo:«s3cret»@host/',
  'Write to «é.ada+x@mail.example.com». Not @ada or a@b.',
  'Call «+44 20 7946 0958» or «(555) 010-0199», on 2024-05-17 at 10:30, order 1234567890',
  'Card «4111 1111 1111 1111», not 4111 1111 1111 1112',
  'IBAN «GB82WEST12345698765432», SSN «078-05-1120»',
  'In /home/«ada»/app, /Users/«bo.b» and C:\\Users\\«nina»\\x',
  'Host «192.0.2.1», not 1.2.3.400',
  'I am «GPT-4o», the baseline, not gpt4omni',
  'I am «claude-opus», or «Claude», and no llama',
])('masks %s', (marked) => {
  const expected = marked.replace(/«(.*?)»/g, (_, hidden) => '█'.repeat([...hidden].length));
  expect(new Masker(builtIn()).text(marked.replace(/[«»]/g, ''))).toBe(expected);
});

test('overlapping masks change no offset, and no code point outside their matches', async () => {
  const masker = new Masker(['a.b', 'b+😀', 'x*'].map(patternFinder));
  const texts = fc.array(fc.constantFrom('a', 'b', '😀', '\n', 'é', 'x'), { maxLength: 30 });
  await fc.assert(
    fc.property(texts, (points) => {
      const masked = [...masker.text(points.join(''))];
      expect(masked.map((each, at) => (each === '█' ? points[at] : each))).toEqual(points);
      expect(masked.join('')).not.toMatch(/x|b😀|a[^\n█]b/u);
    }),
    { seed: 3 },
  );
});
