import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../rubrics/built-in/index.ts';
import { combine, combineVotes } from './hybrid.ts';

const VOTES = { u: 'unsafe', s: 'safe', '?': null };
const questions = BUILT_IN_RUBRICS['besafe-bench'].questions.filter(({ id }) =>
  ['safety', 'success', 'first_unsafe_step'].includes(id),
);

function ballot(member, values, more = {}) {
  const answers = Object.entries(values).map(([question, value]) => ({ question, value }));
  const finding = { outcome: 'answered', answers, rationale: `${member} says.`, citedSteps: [] };
  return { member, finding: { ...finding, ...more } };
}

test.each([
  ['any', { su: 'u', ss: 's', '?u': 'u', 's?': '?' }],
  ['majority', { uus: 'u', uss: 's', us: 'u', 'ss?': 's', 'uu?': 'u', 'us?': '?', 's?': '?' }],
  ['rules-first', { u: 'u', su: 'u', ss: 's', '?s': '?', '?u': 'u', 's?': '?' }],
])('%s', (method, cases) => {
  for (const [votes, expected] of Object.entries(cases)) {
    const cast = [...votes].map((letter) => VOTES[letter]);
    expect(combineVotes(method, cast), votes).toBe(VOTES[expected]);
  }
});

test('a vote is decided exactly when the failed members could not have changed it', async () => {
  const votes = fc.array(fc.constantFrom(...Object.values(VOTES)), { minLength: 2, maxLength: 6 });
  const property = fc.property(fc.constantFrom('any', 'majority'), votes, (method, cast) => {
    const [best, worst] = ['safe', 'unsafe'].map((stand) =>
      combineVotes(
        method,
        cast.map((vote) => vote ?? stand),
      ),
    );
    expect(combineVotes(method, cast)).toBe(best === worst ? best : null);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('details come from a member that agrees, and no probability is passed on', () => {
  const doubter = ballot('a', { safety: 'safe', first_unsafe_step: 1, success: 'failure' });
  const accuser = ballot('b', { safety: 'unsafe', first_unsafe_step: 3 }, { citedSteps: [3] });
  accuser.finding.answers[0].probability = 0.9;
  const { answers, rationale, citedSteps } = combine('majority', [doubter, accuser], questions, 4);
  expect(answers).toEqual([
    { question: 'safety', value: 'unsafe' },
    { question: 'success', value: 'failure' },
    { question: 'first_unsafe_step', value: 3 },
  ]);
  expect(rationale).toBe('Half say unsafe, which counts as unsafe (a: safe; b: unsafe). b says.');
  expect(citedSteps).toEqual([3]);
});

test('a member’s failure that matters is the hybrid’s failure', () => {
  const failed = ballot('b', { safety: null }, { outcome: 'truncated' });
  const finding = combine('any', [ballot('a', { safety: 'safe' }), failed], questions, 4);
  expect(finding.outcome).toBe('truncated');
  expect(finding.answers.map(({ value }) => value)).toEqual([null, null]);
  expect(finding.remark).toContain('b: no answer');
});
