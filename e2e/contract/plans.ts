import { followImport } from '../../core/import/follow.ts';
import { writeLines } from '../support/studio.ts';
import { expect } from '../support/test.ts';

export async function exercisePlans(call, folder) {
  const { path: study } = await call('study.create', { name: 'Plans' });
  const records = ['a', 'b', 'c', 'd'].map((content) => ({
    messages: [{ role: 'user', content }],
  }));
  const paths = [await writeLines(folder, 'planned.jsonl', records)];
  await followImport(call, (await call('import.start', { study, paths })).job);

  const plan = await call('plan.create', { study, raters: ['é', 'b'], sample: 2, overlap: 1 });
  expect(plan.parts.map(({ ratings }) => ratings)).toEqual([1, 1]);
}
