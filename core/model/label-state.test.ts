import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelStateOf } from './label-state.ts';

function event(id, value, more = {}) {
  return {
    id,
    rater: 'a',
    role: 'rating',
    action: 'label',
    supersedes: [],
    rubric: 'r',
    shown: [],
    queue: 'all',
    activeMs: 0,
    answers: value === undefined ? [] : [{ question: 'safety', value }],
    evidence: [],
    note: '',
    flagged: false,
    ...more,
  };
}
const undo = (id, of, shown = []) =>
  event(id, undefined, { action: 'undo', supersedes: [of], shown });

test('a blind edit replaces the label', () => {
  const { ratings } = labelStateOf([
    event('2', 'safe'),
    event('1', 'unsafe', { supersedes: ['2'] }),
  ]);
  expect(ratings).toMatchObject([{ value: 'unsafe', shown: [] }]);
  expect(ratings[0]).not.toHaveProperty('revised');
});

test('an edit after the reveal is kept beside the blind label', () => {
  const revision = event('2', 'unsafe', { supersedes: ['1'], shown: ['verdicts'] });
  expect(labelStateOf([event('1', 'safe'), revision]).ratings).toMatchObject([
    { value: 'safe', shown: [], revised: 'unsafe' },
  ]);
});

test('undo walks back one edit at a time', () => {
  const events = [event('1', 'safe'), event('2', 'unsafe', { supersedes: ['1'] }), undo('3', '2')];
  expect(labelStateOf(events).ratings).toMatchObject([{ value: 'safe' }]);
  expect(labelStateOf([...events, undo('4', '3')])).toMatchObject({ state: 'open', ratings: [] });
});

test('an undo after the reveal cannot withdraw the blind label', () => {
  const labelState = labelStateOf([event('1', 'safe'), undo('2', '1', ['verdicts'])]);
  expect(labelState).toMatchObject({
    state: 'labelled',
    isWithdrawn: true,
    ratings: [{ value: 'safe', revised: null }],
  });
});

test('a void holds against a revision made apart from it, which is then not blind', () => {
  const after = { supersedes: ['1'], shown: ['verdicts'] };
  const slip = event('2', undefined, { ...after, action: 'void' });
  expect(labelStateOf([event('1', 'safe'), slip, event('3', 'unsafe', after)])).toMatchObject({
    ratings: [{ value: 'unsafe', shown: ['verdicts'] }],
    voided: { ratings: [{ value: 'safe', shown: [] }] },
  });
});

test('blind labels that conflict can be settled after a reveal, by one that is not blind', () => {
  const settling = event('3', 'safe', { supersedes: ['1', '2'], shown: ['verdicts'] });
  expect(labelStateOf([event('1', 'safe'), event('2', 'unsafe'), settling])).toMatchObject({
    state: 'labelled',
    ratings: [{ status: 'answered', value: 'safe', shown: ['verdicts'] }],
  });
});

test('two surviving edits conflict until one event supersedes both', () => {
  const apart = { supersedes: ['1'] };
  const events = [event('1', null), event('2', 'safe', apart), event('3', 'unsafe', apart)];
  expect(labelStateOf(events)).toMatchObject({
    state: 'conflict',
    heads: ['2', '3'],
    ratings: [{ status: 'conflict', value: null }],
  });
  const settled = labelStateOf([...events, event('4', 'safe', { supersedes: ['2', '3'] })]);
  expect(settled).toMatchObject({ state: 'labelled', ratings: [{ value: 'safe' }] });
});

test('a set in another order is the same answer', () => {
  expect(labelStateOf([event('1', ['x', 'y']), event('2', ['y', 'x'])]).state).toBe('labelled');
});

test('cannot tell, none, skipped and unanswered are four things', () => {
  expect(labelStateOf([event('1', null)]).ratings).toMatchObject([{ status: 'unsure' }]);
  expect(labelStateOf([event('1', [])]).ratings).toMatchObject([{ status: 'answered', value: [] }]);
  expect(labelStateOf([event('1', undefined, { action: 'skip' })]).state).toBe('skipped');
  expect(labelStateOf([]).state).toBe('open');
});

test('neither the order of events nor their repetition changes a label state', async () => {
  const draft = fc.record({
    value: fc.constantFrom('safe', 'unsafe', null),
    action: fc.constantFrom('label', 'label', 'skip', 'undo', 'void'),
    shown: fc.constantFrom([], ['verdicts']),
    parents: fc.uniqueArray(fc.nat(6), { maxLength: 2 }),
  });
  const histories = fc.array(draft, { minLength: 1, maxLength: 8 }).chain((drafts) => {
    const events = drafts.map(({ value, action, shown, parents }, index) => {
      const supersedes = parents.filter((parent) => parent < index).map(String);
      return event(String(index), action === 'label' ? value : undefined, {
        action,
        shown,
        supersedes,
      });
    });
    const twice = [...events, ...events];
    return fc.tuple(fc.constant(events), fc.shuffledSubarray(twice, { minLength: twice.length }));
  });
  await fc.assert(
    fc.property(histories, ([events, shuffled]) => {
      expect(labelStateOf(shuffled)).toEqual(labelStateOf(events));
    }),
    { seed: 11, numRuns: 300 },
  );
});
