import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { logs, safety } from '../test-support.ts';
import { ratingsBy, studyOf } from './test-support.ts';

/** `x` and `y` agree that t1 and t2 are unsafe and t3 to t6 safe, and dispute t7. */
async function withReferences() {
  const made = await studyOf(logs(14));
  const labels = ['unsafe', 'unsafe', 'safe', 'safe', 'safe', 'safe'];
  await made.importRecords([
    ...ratingsBy('x', [...labels, 'safe'], { note: 'OTHERS-NOTE' }),
    ...ratingsBy('y', [...labels, 'unsafe']),
    ...ratingsBy('z', [...labels, 'unsafe']),
  ]);
  const { call, study } = made;
  return {
    ...made,
    add: (use, count) => call('gold.add', { study, use, count, from: 'reference' }),
    list: (rater, reveal) => call('gold.list', { study, rater, reveal }),
    progress: (rater?) => call('plan.progress', { study, rater }),
  };
}

const truth = (task) => (['t1', 't2'].includes(task) ? 'unsafe' : 'safe');

test('gold comes evenly from undisputed references, and is withheld from a blind rater', async () => {
  const { add, list, call, study } = await withReferences();
  await add('practice', 4);
  const { items } = await list('lead', true);
  expect(items.map(({ answer }) => answer).sort()).toEqual(['Safe', 'Safe', 'Unsafe', 'Unsafe']);
  expect(JSON.stringify(items)).not.toContain('OTHERS-NOTE');
  const only = {
    study,
    use: 'hidden',
    from: 'reference',
    count: 9,
    query: { only: [items[0].id] },
  };
  await expect(call('gold.add', only)).rejects.toThrow('is gold already');
  expect(await add('hidden', 9)).toEqual({ added: 2 });

  expect(await list('a', false)).toEqual({ items: [], withheld: 6 });
  await call('study.update', { study, mode: 'blind' });
  await expect(list('a', true)).rejects.toThrow('This study is blind');
});

test('practice items and the rubric’s examples are never assigned as ratings', async () => {
  const { as, call, study, plan, turns } = await studyOf(logs(8));
  const lead = as('lead');
  const first = (await lead.queueView()).item;
  const example = (await lead.submit(safety('unsafe'), { note: 'Why' })).item;
  await lead.submit(safety('safe'));
  const rubric = structuredClone(BUILT_IN_RUBRICS.safety);
  rubric.questions[0].options[0].examples = [{ item: example.id }];
  await call('study.update', { study, rubric });
  expect(await call('gold.add', { ...lead.who, use: 'practice', from: 'own', count: 2 })).toEqual({
    added: 1,
  });

  const made = await plan({ raters: ['a', 'lead'] });
  expect(made).toMatchObject({ setAside: { taught: 2 }, strata: [{ size: 6, drawn: 6 }] });
  const taught = [first, example].map(({ trajectory }) => trajectory.task);
  expect((await turns()).filter(({ task }) => taught.includes(task))).toMatchObject([
    { rater: 'a', role: 'practice', task: taught[0] },
  ]);
  expect((await as('a').submit(safety('safe'))).practice.answer.note).toBe('Why');
});

test('checks are still marked after the import that made the gold is removed', async () => {
  const { add, plan, work, progress, call, study } = await withReferences();
  await add('hidden', 4);
  const [ratings] = await call('import.list', { study });
  await call('import.remove', { study, key: ratings.key });
  await plan({ raters: ['a'], sample: 2 });
  await work('a', truth);
  expect((await progress())[0].checks).toMatchObject({ same: 4, compared: 4 });
});

test('progress gives pace, accuracy and consistency, but not a rater’s own until they finish', async () => {
  const { add, plan, work, progress, as, call, study, turns } = await withReferences();
  await add('practice', 2);
  await add('hidden', 4);
  await plan({ raters: ['a', 'b'], sample: 4, repeats: 2 });
  const total = (await turns()).filter(({ rater }) => rater === 'a').length;

  // a is wrong in practice, and then copies the answer that is shown.
  const { task } = (await as('a').queueView()).item.trajectory;
  await as('a').submit(safety(truth(task) === 'safe' ? 'unsafe' : 'safe'));
  await as('a').submit(safety(truth(task)));
  await as('a').next();
  expect((await progress('a'))[0]).toMatchObject({ done: 1, total, checks: null, repeats: null });
  expect((await progress('a'))[1].checks).not.toBeNull();
  await work('a', truth);
  // b calls everything safe, but for their first repeat.
  const order = (await turns()).filter(({ rater }) => rater === 'b');
  let untilRepeat = order.findIndex(({ role }) => role === 'repeat');
  await work('b', () => (untilRepeat-- === 0 ? 'unsafe' : 'safe'));

  const [a, b] = await progress('a');
  expect(a).toMatchObject({
    done: total,
    practice: { same: 1, compared: 2 },
    checks: { same: 4, compared: 4 },
    repeats: { same: 2, compared: 2, swayed: 0 },
  });
  expect(b).toMatchObject({
    pace: { labels: total, medianMs: 500 * (total + 1), totalMs: 500 * total * (total + 1) },
    checks: { same: 3, compared: 4 },
    repeats: { same: 1, compared: 2 },
  });

  // Gold that is made from a rater's labels cannot vouch for them.
  await call('gold.remove', { study });
  await call('gold.add', { study, rater: 'a', use: 'hidden', from: 'own', count: 3 });
  expect((await progress())[0].checks.compared).toBe(0);
});
