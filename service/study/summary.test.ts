import { expect, test } from 'vitest';
import { logs, newStudy, safety } from '../test-support.ts';

test('a rater’s decisions are counted apart from their labels', async () => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(1));
  const item = await as('ada').current();
  await as('ada').submit(safety('safe'));
  await as('bo').submit(safety('unsafe'));
  const content = { answers: safety('safe'), note: 'It only reads.' };
  await call('review.decide', { ...as('ada').who, item, content });
  expect((await call('study.get', { study })).raters).toMatchObject([
    { name: 'ada', labels: 1, decisions: 1 },
    { name: 'bo', labels: 1, decisions: 0 },
  ]);
});
