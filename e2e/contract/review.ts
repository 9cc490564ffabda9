import { expect } from '@playwright/test';
import { waitForJob } from '../../core/jobs/job.ts';
import { writeLines } from '../support/studio.ts';

export async function exerciseReview(call, folder) {
  const { path: study } = await call('study.create', { name: 'Review' });
  const row = (rater, label, kind = 'human') => ({ item: 'é', rater, label, kind });
  const rows = [
    row('a', 'safe'),
    row('a', 'unsafe'),
    row('b', 'unsafe'),
    row('j', 'safe', 'judge'),
  ];
  const paths = [await writeLines(folder, 'disputed.jsonl', rows)];
  await waitForJob(call, await call('import.start', { study, paths }));
  expect((await call('review.counts', { study })).conflict).toEqual({ total: 1, settled: 0 });

  const who = { study, rater: 'lead' };
  const { id: item, columns } = (await call('review.move', { ...who, to: 'unsettled' })).item;
  const here = { ...who, item };
  await call('review.keep', { ...here, column: columns[0].id });
  const content = { answers: [{ question: 'safety', value: 'unsafe' }], note: 'é' };
  await call('review.saveDraft', { ...here, content });
  expect((await call('review.discardDraft', here)).item.own.draft).toBeNull();
  await call('review.decide', { ...here, content });
  expect((await call('review.undo', who)).item.own.draft).toMatchObject(content);
  await call('review.decide', { ...here, content });

  const judged = { judge: 'j', question: 'safety' };
  await call('review.tagError', { study, item, ...judged, cause: 'é' });
  expect((await call('review.errors', { study, ...judged })).kinds.missed).toBe(1);
  expect((await call('review.error', { ...who, ...judged })).causes).toEqual(['é']);
  await call('review.reopen', { ...here, reason: 'Look again' });
  const { happenings } = await call('review.history', { ...here, visibility: {} });
  expect(happenings.at(-1).note).toBe('Look again');
}
