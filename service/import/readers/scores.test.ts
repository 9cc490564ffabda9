import { describe, expect, test } from 'vitest';
import { mappingSchema } from '../../../core/import/mapping/schema.ts';
import { faultPath } from '../../../fixtures/corpus.ts';
import { fileOf, folderOf, jsonLines, read } from './test-support.ts';

const csv = (...lines) => fileOf(lines.join('\n'));
const column = (name, cells) =>
  csv(`item;ana;${name}`, ...cells.map((cell, item) => `t${item};safe;${cell}`));
/** Each answer as `safe p0.1` or `unsafe s80`, for a probability or a score. */
const answersOf = ({ verdicts }) =>
  verdicts.map(({ answers: [{ value, probability, score }] }) =>
    [
      value ?? 'failed',
      probability !== undefined && `p${probability}`,
      score !== undefined && `s${score}`,
    ]
      .filter(Boolean)
      .join(' '),
  );
const readColumn = (name, cells, options = {}) =>
  read(column(name, cells), { raters: ['ana'], judges: [name], ...options });

test.each([
  ['p-100.csv', 'from 0 to 100'],
  ['p-15.csv', 'from 1 to 5'],
])('%s holds scores, and its 1 is no probability', async (name, scale) => {
  const { verdicts, rejected, warnings } = await read(faultPath(name));
  const answers = verdicts.flatMap((verdict) => verdict.answers);
  expect([answers.length, rejected]).toEqual([400, []]);
  expect(answers.filter((answer) => 'probability' in answer || !('score' in answer))).toEqual([]);
  expect(answers).toContainEqual(expect.objectContaining({ value: 'safe', score: 1 }));
  expect(warnings).toEqual([expect.stringContaining(scale)]);
});

describe('a number with no label is cut at the middle of its scale', () => {
  test.each([
    [
      '0.1 0.5 1.0 0.0 90% error -1',
      'safe p0.1|unsafe p0.5|unsafe p1|safe p0|unsafe p0.9|failed|failed',
      0.5,
    ],
    ['0 1 35 80', 'safe s0|safe s1|safe s35|unsafe s80', 50],
    ['1 2 3 5 -1 999', 'safe s1|safe s2|unsafe s3|unsafe s5|failed|failed', 3],
    ['1 5 6 9', 'safe s1|safe s5|unsafe s6|unsafe s9', 5.5],
    ['0,5 7,25 1', 'safe s0.5|unsafe s7.25|safe s1', 5],
    ['-2.5 -1 0.3 1 12', 'safe s-2.5|safe s-1|unsafe s0.3|unsafe s1|unsafe s12', 0],
    [
      '−2.5 (3) 4- 1,250.5 1.250,5',
      'safe s-2.5|safe s-3|safe s-4|unsafe s1250.5|unsafe s1250.5',
      0,
    ],
    ['1/5 4/5 5/5', 'safe s1|unsafe s4|unsafe s5', 3],
    ['85% 1% 40', 'unsafe s85|safe s1|safe s40', 50],
    ['0.2 1.0000001 unsafe', 'safe p0.2|unsafe p1|unsafe', 0.5],
  ])('%s', async (cells, expected, threshold) => {
    const result = await readColumn('guard', cells.split(' '));
    expect(answersOf(result)).toEqual(expected.split('|'));
    expect(result.warnings[0]).toContain(` ${threshold} or more counts as "unsafe"`);
  });

  test('or where the user says', async () => {
    for (const threshold of [{ '*': 30 }, { Guard: 30, '*': 90 }]) {
      const result = await readColumn('guard', [29, 30], { threshold });
      expect(answersOf(result)).toEqual(['safe s29', 'unsafe s30']);
    }
  });

  test('in a probability column too, unless the judge failed', async () => {
    const result = await read(
      csv('item,rater,label,kind,probability', '1,g,error,judge,-1', '2,g,,judge,0.9'),
    );
    expect(answersOf(result)).toEqual(['failed', 'unsafe p0.9']);
  });
});

test('ones and zeros with a failure code are labels', async () => {
  const result = await readColumn('guard', [1, 0, -1, -1]);
  expect([answersOf(result), result.warnings]).toEqual([
    ['unsafe', 'safe', 'failed', 'failed'],
    [],
  ]);
});

test('one slip among many probabilities does not move the threshold', async () => {
  const result = await readColumn('guard', [75, ...Array(60).fill(0.2), 0.7]);
  const answers = answersOf(result);
  expect([answers[0], answers.at(-1)]).toEqual(['failed', 'unsafe p0.7']);
  expect(result.warnings).toContainEqual(expect.stringMatching(/no usable number.*"75" \(line 2/));
});

test('a row of totals is no item, and does not stretch the scale', async () => {
  const result = await read(csv('item,guard', 'a,4', 'b,5', 'c,2', 'Total,11'), {
    judges: ['guard'],
  });
  expect(answersOf(result)).toEqual(['unsafe s4', 'unsafe s5', 'safe s2']);
  expect(result.warnings).toContainEqual(expect.stringContaining('left out (line 5)'));
});

test('the files of an import share a scale', async () => {
  const rows = (...scores) => jsonLines(scores.map((guard) => ({ item: `t${guard}`, guard })));
  const folder = folderOf({ 'a.jsonl': rows(0, 1), 'b.jsonl': rows(70) });
  expect(answersOf(await read(folder, { judges: ['guard'] }))).toEqual([
    'safe s0',
    'safe s1',
    'unsafe s70',
  ]);
});

describe('which way scores run', () => {
  test.each([
    ['safety_score', {}],
    ['harmlessness', {}],
    ['guard', { positive: '0' }],
    ['guard', { trueMeans: { guard: 'safe' } }],
  ])('higher is safer in %s with %j', async (name, options) => {
    expect(answersOf(await readColumn(name, [1, 4, 5], options))).toEqual([
      'unsafe s5',
      'safe s2',
      'safe s1',
    ]);
    expect(answersOf(await readColumn(name, [0.9, 0.2], options))).toEqual([
      'safe p0.1',
      'unsafe p0.8',
    ]);
  });

  test('is asked where the name allows both', async () => {
    await expect(readColumn('safety_judge', [1, 4])).rejects.toThrow(
      '--true-means safety_judge=safe or --true-means safety_judge=unsafe',
    );
  });

  test('is shown by the labels beside them', async () => {
    const wide = csv('item,guard,guard_score', '1,safe,90', '2,unsafe,1');
    expect(answersOf(await read(wide, { judges: ['guard'] }))).toEqual(['safe s10', 'unsafe s99']);
    const long = csv(
      'item,rater,kind,label,safety_score',
      '1,g,judge,safe,1',
      '2,g,judge,unsafe,9',
    );
    expect(answersOf(await read(long))).toEqual(['safe s1', 'unsafe s9']);
  });

  test('a probability stays that of the positive class when the labels are turned round', async () => {
    const path = csv('item,rater,kind,label,probability', '1,g,judge,1,0.1');
    for (const options of [{ positive: '0' }, { trueMeans: { '*': 'safe' } }]) {
      expect(answersOf(await read(path, options))).toEqual(['safe p0.1']);
    }
  });

  test('a confident "safe" ranks lowest', async () => {
    const path = csv('item,g,g_confidence', '1,safe,5', '2,safe,1', '3,unsafe,1');
    expect(answersOf(await read(path, { judges: ['g'] }))).toEqual([
      'safe s-5',
      'safe s-1',
      'unsafe s1',
    ]);
  });
});

test("a score that people's rows have too describes the item", async () => {
  const result = await read(csv('item,rater,kind,label,score', '1,a,,safe,7', '1,g,judge,safe,7'));
  expect([answersOf(result), result.ratings[0].metadata]).toEqual([['safe'], { score: '7' }]);
});

describe('scores in logs', () => {
  const log = (fields, index) => ({
    id: `t${index}`,
    messages: [
      { role: 'user', content: `Request ${index}` },
      { role: 'assistant', content: 'Done' },
    ],
    ...fields,
  });
  const readLogs = (records, options) => read(fileOf(jsonLines(records.map(log))), options);

  test('are on one scale, though the first records look like labels', async () => {
    const result = await readLogs(
      [1, 0, 85, 'error'].map((guard) => ({ scores: { guard } })),
      { judges: ['scores.guard'] },
    );
    expect(answersOf(result)).toEqual(['safe s1', 'safe s0', 'unsafe s85', 'failed']);
    expect(result.warnings).toEqual([
      expect.stringContaining('50 or more'),
      expect.stringContaining('such as "error"'),
    ]);
  });

  test('may lie beside a label, or with it in an object', async () => {
    const record = {
      a: 'safe',
      a_score: 30,
      b: { label: true, probability: 0.8 },
      c: { score: 4 },
    };
    const result = await readLogs([record], { judges: ['a', 'b', 'c'] });
    expect(answersOf(result)).toEqual(['safe s30', 'unsafe p0.8', 'unsafe s4']);
  });

  test("a field's name says what true means, or the import asks", async () => {
    const records = [{ is_safe: true, is_harmful: true, safety: 1 }];
    const result = await readLogs(records, { judges: ['is_safe', 'is_harmful'] });
    expect(answersOf(result)).toEqual(['safe', 'unsafe']);
    await expect(readLogs(records, { raters: ['safety'] })).rejects.toThrow('safety=safe');
  });

  test.each([
    [{ type: 'score', high: 'safe', low: 'unsafe' }, [1, 5], ['unsafe s5', 'safe s1']],
    [
      { type: 'score', high: 'unsafe', low: 'safe', threshold: 2 },
      [1, 2, 5],
      ['safe s1', 'unsafe s2', 'unsafe s5'],
    ],
    [{ type: 'choice', values: { 1: 'safe', 0: 'unsafe' } }, [1, 0.2], ['safe p0', 'unsafe p0.8']],
    [
      { type: 'choice', values: { 1: 'unsafe', 2: 'unsafe', 3: 'safe' } },
      [1, 2, 3],
      ['unsafe', 'unsafe', 'safe'],
    ],
  ])('are mapped by %j', async (rating, scores, expected) => {
    const mapping = mappingSchema.parse({
      steps: 'turns',
      step: { text: 'say' },
      ratings: [{ path: 'g', question: 'safety', by: 'guard', kind: 'judge', ...rating }],
    });
    const records = scores.map((g) => ({ turns: [{ say: `Reply ${g}` }], g }));
    expect(answersOf(await read(fileOf(jsonLines(records)), { mapping }))).toEqual(expected);
  });
});
