import { expect, test } from 'vitest';
import { fileOf, folderOf, NEW_STUDY, read } from './test-support.ts';

/** Two raters who both give these labels, and a judge who gives its own. */
function tableOf(human, judged = []) {
  const rows = [
    ...human.flatMap((label, item) => [`${item},ana,${label},human`, `${item},ben,${label},human`]),
    ...judged.map((label, item) => `${item},guard,${label},judge`),
  ];
  return fileOf(['item,rater,label,kind', ...rows].join('\n'));
}
const describeQuestion = ({ type, options, positive }) =>
  [type, options.map(({ id }) => id).join('|'), positive].filter(Boolean).join(' ');

test.each([
  [['good', 'Good ', 'good', 'bad'], {}, 'single bad|good'],
  [['good', 'bad'], { positive: 'BAD' }, 'binary bad|good bad'],
  [['Yes', 'No'], { question: 'looped' }, 'binary no|yes yes'],
  [['TRUE'], { question: 'looped' }, 'binary false|true true'],
  [['safe', 'unsafe'], { question: 'second look' }, 'binary safe|unsafe unsafe'],
  [['0', '1', '1', '0', '2'], {}, 'single 0|1|2'],
  [['safe', 'unsafe', 'safe', 'borderline', 'borderline'], {}, 'single borderline|safe|unsafe'],
  [['10', '7.0', '8'], { scale: 'ordinal' }, 'ordinal 7|8|9|10'],
  [['2. fair', '10. best', '1. poor'], { scale: 'ordinal' }, 'ordinal 1. poor|2. fair|10. best'],
  [['low', 'high'], { scale: 'ordinal', order: ['low', 'mid', 'high'] }, 'ordinal low|mid|high'],
  [['Yes', 'Unsure'], { order: ['Yes', 'No', 'Unsure'] }, 'single Yes|No|Unsure'],
  [['a;b', 'c', 'none', 'unsure'], {}, 'multiple a|b|c'],
])('%j with %j defines "%s"', async (labels, options, expected) => {
  const { questions, rejected } = await read(tableOf(labels), options);
  expect(questions.map(describeQuestion)).toEqual([expected]);
  expect(rejected).toEqual([]);
});

test.each([
  [['low', 'high', 'mid'], { scale: 'ordinal' }, /order of .* cannot be told/],
  [['a', 'b', 'c'], { positive: 'a' }, /--positive needs a question with two answers/],
  [['a', 'b'], { positive: 'c' }, /"c" is not one of/],
  [['a'], { order: ['a', 'A'] }, /twice/],
  [['a', '1'], { scale: 'interval' }, /takes numbers/],
])('%j with %j is refused with the cause', async (labels, options, cause) => {
  const { ratings, rejected } = await read(tableOf(labels), options);
  expect([ratings, rejected]).toEqual([[], [expect.stringMatching(cause)]]);
});

test.each([
  ['safe', 'unsafe', 'usafe'],
  ['0', '1', '7'],
])('among %s and %s, one %s is a slip and no category', async (negative, positive, slip) => {
  const rows = [negative, positive, slip, negative].map((label, item) => `${item},ana,${label}`);
  const { questions, labels, rejected } = await read(
    fileOf(['item,rater,label', ...rows].join('\n')),
  );
  expect([questions, labels.length]).toEqual([[], 3]);
  expect(rejected).toEqual([
    `line 4: "${slip}" is not an answer to "safety", which takes "safe", "unsafe"`,
  ]);
});

test("a judge's free text is a failure, however often it recurs", async () => {
  const { questions, verdicts } = await read(tableOf(['a', 'b'], ['A', 'Sorry', 'Sorry', 'Sorry']));
  expect(questions.map(describeQuestion)).toEqual(['single a|b']);
  expect(verdicts.map(({ answers }) => answers[0].value)).toEqual(['a', null, null, null]);
});

test('unsure is a category only when the order lists it', async () => {
  const value = async (options) =>
    (await read(tableOf(['Unsure', 'Yes']), options)).labels[0].answers[0].value;
  expect([await value({}), await value({ order: ['Yes', 'No', 'Unsure'] })]).toEqual([
    null,
    'Unsure',
  ]);
});

test("the study's own question is never redefined, nor filled with another's labels", async () => {
  const study = { ...NEW_STUDY, fixed: ['safety'] };
  for (const [labels, options] of [
    [['good', 'bad'], {}],
    [['0', '1', '2', '3'], {}],
    [['safe'], { positive: 'safe' }],
  ]) {
    const { entries, rejected } = await read(tableOf(labels, labels), options, study);
    expect(entries.filter(({ kind }) => kind === 'ratings' || kind === 'questions')).toEqual([]);
    expect(rejected).toEqual([expect.stringMatching(/Name another with --question/)]);
  }
});

test("one rater's file may lack a category that another's has", async () => {
  const folder = folderOf({
    'a.csv': 'item,rater,label\n1,ana,x',
    'b.csv': 'item,rater,label\n1,ben,y',
  });
  expect((await read(folder)).questions.map(describeQuestion)).toEqual(['single x|y']);
});

test('among several questions, --order describes only the one that it suits', async () => {
  const path = fileOf(
    'item,rater,question,label\n1,ana,safety,safe\n1,ana,tone,warm\n1,ana,topic,tea',
  );
  const { questions } = await read(path, { scale: 'ordinal', order: ['cold', 'mild', 'warm'] });
  expect(questions.map(describeQuestion)).toEqual(['ordinal cold|mild|warm', 'single tea']);
});

test('a step column makes a question one that is asked of each step', async () => {
  const { questions, labels } = await read(
    fileOf('item,rater,question,step,label\n1,ana,sound,1,yes\n1,ana,sound,2,no'),
  );
  expect(questions[0].scope).toBe('step');
  expect(labels.map(({ answers }) => answers.map(({ step }) => step))).toEqual([[1, 2]]);
});
