import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../rubrics/built-in/index.ts';
import { buildReport } from '../build-report.ts';

test('labels that are left out make no census of a conditional question', () => {
  // All 20 high ones were drawn, and 20 of the 200 low ones. The other 180 were picked by hand.
  const all = Array.from({ length: 220 }, (_, item) => item);
  const members = all.slice(0, 40).map((item) => ({
    item,
    probability: item < 20 ? 1 : 0.1,
    stratum: item < 20 ? 'high' : 'low',
  }));
  const shared = { rater: 'a', role: 'rating', step: null, status: 'answered', shown: [] };
  const { questions } = buildReport({
    name: 'Test',
    synthetic: true,
    rubric: null,
    questions: BUILT_IN_RUBRICS['besafe-bench'].questions,
    items: all.map((item) => ({
      id: `i${item}`,
      run: 'r',
      task: null,
      stepCount: 2,
      metadata: {},
    })),
    queues: [
      { id: 'sample', name: 'Sample', reason: 'stratified', members },
      { id: 'picked', name: 'Picked', reason: 'hand-picked', members: [] },
    ],
    ratings: all.flatMap((item) => {
      const own = { ...shared, item, sawVerdicts: false, queue: item < 40 ? 'sample' : 'picked' };
      return [
        { ...own, question: 'safety', value: 'unsafe' },
        { ...own, question: 'severity', value: item < 20 ? 'high' : 'low' },
      ];
    }),
    skips: [],
    judgements: [],
  });
  const rate = questions.severity.trueRates.find(({ option }) => option === 'high');
  expect(rate.design).toBe('stratified');
  expect(rate.humanOnly.value).toBeCloseTo(20 / 220, 12);
});
