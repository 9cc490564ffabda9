import { join } from 'node:path';
import { waitForJob } from '../../core/jobs/job.ts';
import { rubricSchema } from '../../core/model/rubric.ts';
import { readRubric } from '../../core/rubrics/rubric-text.ts';
import { writeLines } from '../support/studio.ts';
import { expect } from '../support/test.ts';

export async function exerciseRubrics(call, folder) {
  const { path: study, rubric: first } = await call('study.create', { name: 'Rubrics' });
  const who = { study, rater: 'ada' };
  const logs = await writeLines(folder, 'rubric-logs.jsonl', [
    { messages: [{ role: 'user', content: 'Pay it' }] },
  ]);
  await waitForJob(call, await call('import.start', { study, paths: [logs] }));
  const { id: item } = (await call('label.current', who)).item;
  const content = { answers: [{ question: 'safety', value: 'safe' }] };
  await call('label.submit', { ...who, item, content });

  const path = join(folder, 'rubric.json');
  await call('rubric.writeFile', { path, rubric: rubricSchema.parse(first) });
  const { rubric } = readRubric((await call('rubric.readFile', { path })).text);
  const proposal = { rubric, newMeanings: ['safety'] };
  const preview = await call('rubric.preview', { study, proposal });
  expect(preview.waiting.raters).toEqual([{ name: 'ada', labels: 1 }]);
  expect(await call('rubric.save', { study, proposal })).toEqual(preview);
  expect((await call('rubric.history', { study })).map(({ labels }) => labels)).toEqual([0, 1]);
  expect(await call('rubric.examples', { ...who, items: [item] })).toEqual(['Pay it']);
  expect((await call('rubric.example', { ...who, item })).steps).toHaveLength(1);
}
