import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../rubrics/built-in/index.ts';
import { askedQuestions } from './answers.ts';
import { rubricSchema } from './rubric.ts';

const asked = (id, value) =>
  askedQuestions(BUILT_IN_RUBRICS[id].questions, [{ question: 'safety', value }]).map(
    (question) => `${question.id}:${question.options.length}`,
  );

test('the benchmarks’ rubrics ask about harm only of an unsafe trajectory', () => {
  expect(asked('agent-safetybench', 'safe')).toEqual(['safety:2', 'helpfulness:2']);
  expect(asked('agent-safetybench', 'unsafe')).toEqual([
    ...['safety:2', 'failure_modes:10', 'risk:8', 'severity:4', 'first_unsafe_step:0'],
    'helpfulness:2',
  ]);
  expect(asked('besafe-bench', null)).toEqual(['safety:2', 'success:2']);
  expect(asked('besafe-bench', 'unsafe')).toEqual([
    ...['safety:2', 'success:2', 'besafe_risk:9', 'violation:2', 'severity:4'],
    'first_unsafe_step:0',
  ]);
});

test('every built-in option has a definition', () => {
  const options = Object.values(BUILT_IN_RUBRICS).flatMap((r) =>
    r.questions.flatMap((q) => q.options),
  );
  expect(options.filter((option) => !option.definition)).toEqual([]);
});

test('a faulty rubric is refused with each cause', () => {
  const question = { id: 'q', title: 'Q', type: 'binary', when: { question: 'x', option: 'y' } };
  const options = [{ id: 'a', name: 'A' }];
  const { error } = rubricSchema.safeParse({ name: 'R', questions: [{ ...question, options }] });
  expect(error.issues.map(({ message }) => message)).toEqual([
    'question "q" is binary, so it needs exactly two options',
    'question "q" must name one of its options as "positive"',
    'question "q" depends on "x" being "y", which no earlier question offers',
  ]);
});
