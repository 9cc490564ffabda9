import { expect, test } from 'vitest';
import { stepSchema } from '../../core/model/trajectory.ts';
import { stepBlocks } from './blocks.ts';
import { FindMatches, patternOf } from './find.ts';
import { evidenceIn, evidenceOfStep, stretchesBetween } from './selection.ts';

const called = (result, more) =>
  stepSchema.parse({
    role: 'assistant',
    toolCalls: [{ name: 'read', arguments: { path: 'a' }, result }],
    ...more,
  });
const lay = (steps, raw = false) => stepBlocks(steps, null, { raw });

test('find counts names and values, in either case, and takes no character as special', () => {
  const blocks = lay([called('{"Key (a)": "key (A) key"}'), called('no key (a)')]);
  const matches = new FindMatches(blocks, patternOf(['key (a)']));
  expect(matches.total).toBe(3);
  expect([0, 1, 2].map((n) => [matches.at(n).block.step, matches.at(n).match.inName])).toEqual([
    [1, true],
    [1, false],
    [2, false],
  ]);
});

test('a match that lies across two pieces is found once', () => {
  for (let before = 3990; before < 4002; before++) {
    const blocks = lay([called(`${'x'.repeat(before)}needle${'x'.repeat(5000)}`)]);
    const matches = new FindMatches(blocks, patternOf(['needle']));
    expect([matches.total, matches.at(0).match.start]).toEqual([1, before]);
  }
});

test('a selection over many fields is one piece of evidence, in the logged text', () => {
  const steps = [called(String.raw`{"a": "😀\n one", "b": 2, "c": "three four"}`)];
  const blocks = lay(steps);
  const [a, , c] = blocks.at(-1).pieces;
  const stretches = stretchesBetween(blocks, { piece: a, offset: 4 }, { piece: c, offset: 5 });
  expect(evidenceIn(steps, stretches)).toEqual([
    {
      step: 1,
      field: '/toolCalls/0/result',
      start: 11,
      end: 36,
      quote: 'one", "b": 2, "c": "three',
    },
  ]);
});

test('evidence on a whole step holds each logged field in full', () => {
  const result = JSON.stringify(Array.from({ length: 500 }, (_, n) => ({ n })));
  const quotes = (step) => evidenceOfStep([step], 1).map(({ quote }) => quote);
  expect(quotes(called(result, { text: 'So.', state: { x: 1 } }))).toEqual([
    'So.',
    'read',
    'a',
    result,
  ]);
  expect(quotes(stepSchema.parse({ role: 'environment', state: { x: 1 } }))).toEqual(['1']);
});

test('a state is compared with the last one that the log gave', () => {
  const steps = [called('', { state: { n: 2 } }), called(''), called('', { state: { n: 3 } })];
  const states = stepBlocks(steps, { n: 1 }, { raw: false }).filter(({ kind }) => kind === 'state');
  expect(states.map(({ step, pieces }) => [step, pieces[0].row.before])).toEqual([
    [1, '1'],
    [3, '2'],
  ]);
});
