import { expect, test } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { contract } from '../../core/contract/index.ts';
import { logs, newStudy, safety } from '../test-support.ts';

async function team() {
  const study = await newStudy();
  await study.importRecords(logs(2));
  const member = (name, role) => createClient(study.service.dispatchAs({ name, role }));
  return { study: study.study, member };
}

const forbidden = (message) => ({ code: 'forbidden', message });

test('a member labels under their own name, and no other', async () => {
  const { study, member } = await team();
  const ada = member('ada', 'rater');
  const { item } = await ada('label.current', { study, rater: 'ada' });
  const label = { study, item: item.id, content: { answers: safety('safe') } };
  await ada('label.submit', { ...label, rater: 'ada' });
  for (const role of ['rater', 'reviewer', 'lead']) {
    await expect(
      member('bo', role)('label.submit', { ...label, rater: 'ada' }),
    ).rejects.toMatchObject(forbidden('bo cannot work under the name ada.'));
  }
  expect((await ada('study.get', { study })).raters).toMatchObject([{ name: 'ada', labels: 1 }]);
});

test('each role adds to the one before it', async () => {
  const { study, member } = await team();
  const allowed = async (role) => {
    const calls = [
      ['study.get', { study }],
      ['library.list', { study, rater: 'ada', reveal: true }],
      ['study.update', { study, name: 'Renamed' }],
      ['preferences.get', {}],
    ];
    const outcomes = calls.map(([method, params]) => member('ada', role)(method, params));
    return (await Promise.allSettled(outcomes)).map(({ reason }) => reason?.code ?? 'ok').join(' ');
  };
  expect(await allowed('rater')).toBe('ok forbidden forbidden forbidden');
  expect(await allowed('reviewer')).toBe('ok ok forbidden forbidden');
  expect(await allowed('lead')).toBe('ok ok ok forbidden');
  expect(await allowed('owner')).toBe('ok ok ok ok');
});

const methodsTaking = (...names) =>
  Object.entries(contract).filter(([, { params }]) => names.some((name) => name in params.shape));

test('only the owner can name a file or a folder', () => {
  const methods = methodsTaking('path', 'paths', 'files', 'folder');
  expect(methods.length).toBeGreaterThan(5);
  expect(methods.filter(([, { needs }]) => needs.role !== 'owner').map(([name]) => name)).toEqual(
    [],
  );
});

test('a rater cannot ask for what is hidden', () => {
  const methods = methodsTaking('reveal', 'visibility');
  expect(methods.length).toBeGreaterThan(5);
  expect(methods.filter(([, { needs }]) => needs.role === 'rater').map(([name]) => name)).toEqual(
    [],
  );
});

test('a label is saved even if its call is cancelled, as when a tab closes', async () => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(1));
  const ada = as('ada');
  const label = { ...ada.who, item: await ada.current(), content: { answers: safety('safe') } };
  await call('label.submit', label, AbortSignal.abort());
  expect((await call('study.get', { study })).raters).toMatchObject([{ labels: 1 }]);
});
