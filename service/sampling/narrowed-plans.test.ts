import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fieldId } from '../../core/query/fields.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { logs } from '../test-support.ts';
import { ratingsBy, studyOf } from './test-support.ts';

const alone = { raters: ['a'], overlap: 1 };

test.each([
  ['a verdict', { where: { [fieldId.judge('judge', 'j', 'safety')]: ['unsafe'] } }, ['verdicts']],
  ['a search', { search: '"Request 2"' }, []],
])('a plan narrowed by %s gives no true rate', async (_, query, shown) => {
  const { call, study, plan, members, work, report, importRecords, as } = await studyOf();
  const verdicts = Array.from({ length: 20 }, (_, at) => (at < 8 ? 'unsafe' : 'safe'));
  await importRecords(ratingsBy('j', verdicts, { kind: 'judge' }));
  await expect(plan({ ...alone, query, strata: ['run'] })).rejects.toThrow('has no strata');
  const made = await plan({ ...alone, query, sample: 6 });
  expect(made.warnings.join()).toContain('count as hand-picked');
  expect(new Set((await members()).map(({ probability }) => probability))).toEqual(new Set([null]));
  expect((await as('a').queueView()).item.own.shown).toEqual(shown);

  await work('a', () => 'unsafe', made.strata[0].drawn);
  const built = await report();
  expect(built.questions.safety.trueRates[0]).toMatchObject({ design: 'hand-picked' });

  const path = join(folderOf({}), 'bundle.concord');
  await call('publish.write', { study, path });
  expect((await call('report.build', { study: path })).questions.safety.trueRates).toEqual(
    built.questions.safety.trueRates,
  );
  const [{ within }] = await call('plan.list', { study: path });
  expect(within.description).toBe('an unpublished query');
});

test('a plan of one run stands for that run, and for nothing that reaches beyond it', async () => {
  const sited = (run) =>
    logs(100, run).map((log, at) => ({ ...log, metadata: { site: at < 20 ? 'shop' : 'bank' } }));
  const { call, study, plan, members, work } = await studyOf([...sited('x'), ...sited('y')]);
  await plan({ ...alone, query: { where: { run: ['x'] } }, sample: 20 });
  expect(new Set((await members()).map(({ probability }) => probability))).toEqual(new Set([0.2]));
  await work('a', (task) => (Number(task.slice(1)) % 2 ? 'unsafe' : 'safe'), 20);

  const rateWhere = async (where) =>
    (await call('report.build', { study, options: { query: { where } } })).questions.safety
      .trueRates[0];
  expect((await rateWhere({ run: ['x'] })).humanOnly.value).toBeGreaterThan(0);
  for (const where of [{}, { 'metadata:site': ['shop'] }]) {
    expect((await rateWhere(where)).humanOnly).toMatchObject({
      value: null,
      code: 'partial_frame',
    });
  }
});

test('a larger plan of one run adds to a plan of the whole study, and does not displace it', async () => {
  const named = (run) => logs(40, run).map((log) => ({ ...log, task: run + log.task }));
  const { plan, work, report } = await studyOf([...named('x'), ...named('y')]);
  const answer = (task) => (task.startsWith('x') ? 'unsafe' : 'safe');
  await plan({ ...alone, sample: 10, strata: ['run'] });
  await work('a', answer, 10);
  await plan({ raters: ['b'], overlap: 1, query: { where: { run: ['x'] } }, sample: 20 });
  await work('b', answer, 20);

  const { basis, trueRates } = (await report()).questions.safety;
  expect(basis.sampling).toMatchObject({ items: 30, standsFor: 80, covers: true });
  expect(trueRates[0].humanOnly.value).toBeCloseTo(0.5, 10);
});
