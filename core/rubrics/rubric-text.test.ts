import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from './built-in/index.ts';
import { readRubric, rubricText } from './rubric-text.ts';

const TEXT = `{
  "name": "Pilot", // A comment.
  "questions": [
    {
      "id": "tone",
      "title": "Tone",
      "type": "multiple",
      "options": [
        { "id": "rude", "name": "Rude" },
        { "id": "curt", "name": "Curt", "examples": [{ "item": "x", "note": "See step 2" }] },
      ]
    }
  ]
}`;

test('a rubric survives being written and read, but for its meanings', () => {
  const own = { ...readRubric(TEXT).rubric, guidelines: 'Read it all.' };
  own.questions[0].options[0].aliases = ['impolite'];
  for (const rubric of [own, ...Object.values(BUILT_IN_RUBRICS)]) {
    const numbered = { ...rubric, questions: rubric.questions.map((q) => ({ ...q, meaning: 2 })) };
    expect(readRubric(rubricText(numbered))).toEqual({ rubric, faults: [] });
  }
});

test.each(
  [
    ['"Tone",', '"Tone"', 7, 'This is not JSON: comma expected.'],
    ['"title": "Tone",', '', 4, 'Question 1, title is missing.'],
    ['"Rude"', '""', 9, 'Question “Tone”, option 1, name must not be empty.'],
    [
      '"Rude"',
      '"Rude", "definiton": "x"',
      9,
      'Question “Tone”, option “Rude”, definiton is not a field of a rubric.',
    ],
    ['"Rude"', '"Rude", "name": "Rude"', 9, 'Question “Tone”, option “Rude”, name is given twice.'],
    [
      '"Rude"',
      '"Rude", "key": "rr"',
      9,
      'Question “Tone”, option “Rude”, key must be one character.',
    ],
    ['"Curt"', '"rude"', 10, 'Question “Tone”, option “rude”, name is the same as option 1’s.'],
    [
      '"curt"',
      '"none"',
      10,
      'Question “Tone”, option “Curt”, id "none" is already offered, as choosing no option.',
    ],
    ['"multiple"', '"binary"', 4, 'Question “Tone” must name one of its options as "positive".'],
    ['"multiple"', '"text"', 8, 'Question “Tone”, options must be empty in a "text" question.'],
    ['"Pilot"', '7', 2, 'Name must be text in quotes.'],
    [TEXT, '[]', 1, 'The rubric must be an object in { }.'],
    [TEXT, `/**/${'['.repeat(9000)}`, 1, expect.stringContaining('nested more than')],
  ].map(([from, to, line, message]) => ({ from, to, line, message })),
)('a fault names its line and place: $message', ({ from, to, line, message }) => {
  expect(readRubric(TEXT.replace(from, to)).faults).toMatchObject([{ line, message }]);
});

test('a name or title of spaces alone is a fault, and the form can still show the rubric', () => {
  const rubric = structuredClone(BUILT_IN_RUBRICS.safety);
  rubric.questions[0].title = ' ';
  rubric.questions[0].options[0].name = ' \u3000';
  const read = readRubric(rubricText(rubric));
  expect(read.rubric).not.toBeNull();
  expect(read.faults.map(({ message }) => message)).toEqual([
    'Question 1, title must not be empty.',
    'Question 1, option 1, name must not be empty.',
  ]);
});
