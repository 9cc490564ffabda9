import { waitForJob } from '../../core/jobs/job.ts';
import { writeLines } from '../support/studio.ts';
import { expect } from '../support/test.ts';

export async function exercisePlans(call, folder) {
  const { path: study } = await call('study.create', { name: 'Plans' });
  const records = ['a', 'b', 'c', 'd'].map((content) => ({
    messages: [{ role: 'user', content }],
  }));
  const paths = [await writeLines(folder, 'planned.jsonl', records)];
  await waitForJob(call, await call('import.start', { study, paths }));

  const lead = { study, rater: 'lead' };
  const item = (await call('label.current', lead)).item.id;
  const content = { answers: [{ question: 'safety', value: 'unsafe' }] };
  await call('label.submit', { ...lead, item, content });
  expect(await call('gold.add', { ...lead, use: 'practice', from: 'own', count: 2 })).toEqual({
    added: 1,
  });
  await call('gold.explain', { study, item, note: 'é' });
  expect((await call('gold.list', lead)).items).toMatchObject([{ answer: 'Unsafe', note: 'é' }]);
  await call('gold.remove', { study, item });
  expect(await call('gold.count', { study })).toMatchObject({ practice: 0 });

  expect(await call('plan.fields', { study })).toContainEqual({
    id: 'run',
    name: 'Run',
    isVerdict: false,
  });
  const planRequest = { study, raters: ['é', 'b'], sample: 2, overlap: 1 };
  const outline = await call('plan.preview', planRequest);
  const { id, ...made } = await call('plan.create', planRequest);
  expect(made).toEqual(outline);
  expect((await call('plan.reassign', { study, from: 'b' })).moved).toEqual([
    { rater: 'é', items: 1 },
  ]);
  expect(await call('plan.progress', { study })).toMatchObject([{ rater: 'é', total: 2 }]);
  await call('plan.remove', { study, plan: id });
  expect(await call('plan.list', { study })).toEqual([]);
}
