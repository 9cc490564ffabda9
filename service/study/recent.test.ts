import { expect, test } from 'vitest';
import { newStudy } from '../test-support.ts';

test('Recent has a renamed study’s new name, and the file that a restore set aside', async () => {
  const { call, study } = await newStudy();
  await call('study.update', { study, name: 'Payments' });
  expect(await call('study.recent', {})).toEqual([{ path: study, name: 'Payments' }]);

  const { name: backup } = await call('backups.take', { study });
  const { keptAs } = await call('backups.restore', { study, backup });
  expect(await call('study.recent', {})).toEqual([
    { path: study, name: 'Payments' },
    { path: keptAs, name: 'Payments (before restore)' },
  ]);
});
