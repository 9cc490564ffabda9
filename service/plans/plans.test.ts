import { expect, test } from 'vitest';
import { logs, newStudy } from '../test-support.ts';

test('a plan gives each rater their part', async () => {
  const { call, study, importRecords, as } = await newStudy();
  await importRecords([...logs(30, 'x'), ...logs(10, 'y')]);
  const plan = await call('plan.create', {
    study,
    raters: ['a', 'b', 'c'],
    sample: 12,
    strata: ['run'],
    repeats: 1,
  });
  expect(plan.strata).toEqual([
    { name: 'x', size: 30, drawn: 9 },
    { name: 'y', size: 10, drawn: 3 },
  ]);
  expect(plan.shared).toEqual({ fewest: 4, most: 4 });
  expect((await as('a').seat()).queue).toMatchObject({ name: 'Round 1', total: 9 });
});
