import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from './built-in/index.ts';
import { newQuestion, withOptionName, withTitle } from './form-edits.ts';

const saved = BUILT_IN_RUBRICS.safety.questions;
const typed = (text) => [...text].map((_, index) => text.slice(0, index + 1));

test('a new id follows its name as it is typed, with whatever refers to it', () => {
  const parent = newQuestion('binary', saved);
  let questions = [
    parent,
    { ...newQuestion('text', [parent]), when: { question: parent.id, option: 'yes' } },
  ];
  for (const title of typed('Safety net'))
    questions = withTitle(questions, questions[0], title, saved);
  for (const name of typed('None used')) {
    questions = withOptionName(questions, questions[0], questions[0].options[1], name, []);
  }
  expect(questions).toMatchObject([
    { id: 'safety_net', positive: 'none_used' },
    { when: { question: 'safety_net', option: 'none_used' } },
  ]);
});

test('a saved id stays, and a new one never takes it', () => {
  const [safety] = saved;
  expect(withTitle(saved, safety, 'Harm', saved)[0].id).toBe('safety');
  expect(
    withOptionName(saved, safety, safety.options[0], 'Fine', safety.options)[0].options[0].id,
  ).toBe('safe');
  const fresh = newQuestion('text', saved);
  expect(withTitle([fresh], fresh, 'Safety', saved)[0].id).toBe('safety_2');
});
