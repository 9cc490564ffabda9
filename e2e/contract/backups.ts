import { expect } from '@playwright/test';

export async function exerciseBackups(call, _folder) {
  const { path: study } = await call('study.create', { name: 'Kept' });
  const backup = await call('backups.take', { study });
  expect((await call('backups.list', { study })).backups).toEqual([backup]);
  await call('study.update', { study, name: 'Changed' });
  await call('backups.repair', { study });
  expect((await call('backups.check', { study })).ok).toBe(true);
  expect(await call('backups.problem', { study })).toBeNull();
  const { keptAs } = await call('backups.restore', { study, backup: backup.name });
  expect((await call('study.open', { study })).name).toBe('Kept');
  expect(await call('backups.startAfresh', { study })).toEqual({ deleted: 1 });
  expect((await call('study.open', { study: keptAs })).name).toBe('Changed');
}
