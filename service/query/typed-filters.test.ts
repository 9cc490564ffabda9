import { expect, test } from 'vitest';
import { logs, newStudy } from '../test-support.ts';

async function studyJudgedBy(...judges: string[]) {
  const { call, study, importRecords } = await newStudy();
  await importRecords(
    logs(2).map((log) => ({ ...log, metadata: { steps: 'many', run: 'first' } })),
  );
  await importRecords(
    judges.map((_, at) => ({ item: 't1', rater: `j${at}`, kind: 'judge', label: 'unsafe' })),
  );
  for (const [at, name] of judges.entries()) {
    await call('judge.rename', { study, judge: `j${at}`, name });
  }
  return (field: string, value: string) =>
    call('query.readFilters', { study, filters: [{ field, value }] });
}

test('a name that fits several fields is refused, and each id that is offered works', async () => {
  const read = await studyJudgedBy('Reference', 'm1', 'M1');
  for (const [name, ids] of [
    ['reference', ['judge:["Reference","safety"]', 'reference:safety']],
    ['m1', ['judge:["M1","safety"]', 'judge:["m1","safety"]']],
  ]) {
    await expect(read(name, '')).rejects.toThrow(`ids: '${ids.join("', '")}'`);
    for (const id of ids)
      expect(await read(id, '')).toEqual({ [id.replace('built-in:', '')]: [null] });
  }
});

test('a metadata key comes before any built-in field but the run and the queue', async () => {
  const read = await studyJudgedBy();
  expect(await read('steps', 'many')).toEqual({ 'metadata:steps': ['many'] });
  expect(await read('built-in:steps', '')).toEqual({ steps: [null] });
  expect(await read('run', 'agent')).toEqual({ run: ['agent'] });
});

test('a value that the field cannot have for this question is refused', async () => {
  const read = await studyJudgedBy('m1');
  await expect(read('m1 vs reference', 'wrong')).rejects.toThrow(
    'right, missed, false-alarm, failed',
  );
  await expect(read('needs a look', 'wrong')).rejects.toThrow(
    'missed, false-alarm, judges-disagree',
  );
  await expect(read('reference', 'failed')).rejects.toThrow(/Choose from: safe, unsafe$/);
  expect(await read('m1', 'failed')).toEqual({ 'judge:["m1","safety"]': ['!failed'] });
});
