import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { createService } from '../index.ts';
import { newStudy } from '../test-support.ts';

test('drafts merge by key, outlast the service, and follow a study that is moved', async () => {
  const { service, call, study } = await newStudy();
  const home = dirname(dirname(study));
  const { file } = await call('drafts.read', { study });
  await call('drafts.write', { file, changes: { a: { prompt: '日志' }, b: 1, c: 2 } });
  await call('study.close', { study });
  const moved = join(home, 'moved.concord');
  copyFileSync(study, moved);
  rmSync(study);
  await call('drafts.write', { file, changes: { b: null, c: 3 } });
  await service.close();

  const next = createService({ home });
  onTestFinished(() => next.close());
  const again = createClient(next.dispatch);
  const { drafts } = await again('drafts.read', { study: moved });
  expect(drafts).toEqual({ a: { prompt: '日志' }, b: null, c: 3 });
  const { path: other } = await again('study.create', { name: 'Other' });
  expect((await again('drafts.read', { study: other })).drafts).toEqual({});
});

test('only a file of drafts can be written', async () => {
  const { call, study } = await newStudy();
  await expect(call('drafts.write', { file: '../preferences', changes: {} })).rejects.toMatchObject(
    { code: 'invalid-request' },
  );
  expect(readdirSync(dirname(dirname(study)))).not.toContain('drafts');
});
