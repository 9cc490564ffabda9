import { expect, test } from 'vitest';
import { logs } from '../test-support.ts';
import { ratingsBy, studyOf } from './test-support.ts';

const JUDGE = { kind: 'judge' };
const times = (count, label) => Array(count).fill(label);
const tasksOf = (rows, wanted = {}) =>
  rows
    .filter((row) => Object.entries(wanted).every(([key, value]) => row[key] === value))
    .map(({ task }) => task);

test('a seed gives one plan, whatever the order of the import or of the raters', async () => {
  const records = logs(40).map((log, index) => ({ ...log, run: index % 4 ? 'x' : 'y' }));
  const planRequest = { sample: 12, strata: ['run'], seed: 7, repeats: 1 };
  const [one, other] = [await studyOf(records), await studyOf(records.toReversed())];
  const made = await one.plan(planRequest);
  expect(await other.plan({ ...planRequest, raters: ['c', 'a', 'b'] })).toEqual(made);
  expect(await other.turns()).toEqual(await one.turns());
  expect(made.shared).toEqual({ fewest: 4, most: 4 });

  await other.call('plan.remove', { study: other.study, plan: made.id });
  await other.plan({ ...planRequest, seed: 8 });
  expect(await other.members()).not.toEqual(await one.members());
});

test('each item records its stratum and chance, and a missing verdict is a stratum too', async () => {
  const { importRecords, plan, members, turns } = await studyOf(logs(50));
  await importRecords(ratingsBy('j', [...times(10, 'unsafe'), ...times(35, 'safe')], JUDGE));
  const sizes = [{ stratum: 'unsafe', size: 8 }];
  const made = await plan({ sample: 24, strata: ['j'], sizes, overlapShare: 0.5 });
  expect(made.strata).toEqual([
    { name: 'No verdict', size: 5, drawn: 2 },
    { name: 'Safe', size: 35, drawn: 14, flagged: false },
    { name: 'Unsafe', size: 10, drawn: 8, flagged: true },
  ]);
  const assigned = tasksOf(await turns());
  const overlapped = [];
  for (const { task, stratum, probability } of await members()) {
    const number = Number(task.slice(1));
    const expected = number <= 10 ? ['Unsafe', 0.8] : [number <= 45 ? 'Safe' : 'No verdict', 0.4];
    expect([stratum, probability]).toEqual(expected);
    if (assigned.indexOf(task) !== assigned.lastIndexOf(task)) overlapped.push(stratum);
  }
  expect(overlapped.sort()).toEqual(['No verdict', ...times(7, 'Safe'), ...times(4, 'Unsafe')]);
  expect(made.parts.map(({ ratings }) => ratings)).toEqual([12, 12, 12]);
});

test('a main plan draws from what the pilot left, and each rater has an order of their own', async () => {
  const { plan, members, turns, call, study, work } = await studyOf();
  await plan({ name: 'Pilot', sample: 8, overlap: 3 });
  const orders = await Promise.all(
    ['a', 'b', 'c'].map(async (rater) => tasksOf(await turns(), { rater })),
  );
  expect(new Set(orders.map(String)).size).toBe(3);

  expect((await plan({ name: 'Main', sample: 6 })).setAside).toEqual({ earlier: 8, taught: 0 });
  const all = await members();
  expect(new Set(tasksOf(all)).size).toBe(14);
  expect(all.map(({ probability }) => probability)).toEqual([...times(6, 0.5), ...times(8, 0.4)]);

  const remove = (name) => call('plan.remove', { study, plan: name });
  await expect(remove('Pilot')).rejects.toThrow('“Main” was drawn from what it left');
  expect(await work('a', () => 'safe', 1)).toEqual([orders[0][0]]);
  await remove('Main');
  await expect(remove('Pilot')).rejects.toThrow('it has labels');
});

test('a wish that cannot be met is refused with the reason, and writes nothing', async () => {
  const { plan, members, work } = await studyOf(logs(6));
  await work('Ada', () => 'safe', 1);
  for (const [planRequest, reason] of [
    [{ overlap: 4 }, 'needs 4 raters, and the plan has 3'],
    [{ raters: ['a', 'A'] }, 'listed twice'],
    [{ raters: ['ada'] }, 'knows a rater “Ada”'],
    [{ strata: ['colour'] }, 'Choose from: Run, Intended risk'],
    [{ sizes: [{ stratum: 'x', size: 2 }] }, 'Sizes need strata'],
    [{ name: 'all trajectories' }, 'already'],
    [{ discover: 'judge-unsure' }, 'no trajectory where a judge gives a probability'],
  ]) {
    await expect(plan(planRequest)).rejects.toThrow(reason);
  }
  expect(await members()).toEqual([]);
  expect((await plan({ sample: 99, strata: ['intended_risk'] })).warnings).toEqual([
    'Only 6 trajectories can be drawn, so the plan takes them all.',
  ]);
  await expect(plan()).rejects.toThrow('Every trajectory is in an earlier plan');
});

test('a leaver’s unfinished work moves to those who lack it, and their labels stay', async () => {
  const { plan, turns, work, call, study, as } = await studyOf();
  await plan({ raters: ['a', 'b', 'c', 'd'], sample: 12, repeats: 1 });
  const done = await work('a', () => 'safe', 2);
  const reassign = (from, to?) => call('plan.reassign', { study, from, to });
  const teams = async () =>
    Map.groupBy(
      (await turns()).filter(({ role }) => role === 'rating'),
      ({ task }) => task,
    );

  expect((await reassign('a')).stranded).toBe(0);
  expect(tasksOf(await turns(), { rater: 'a' })).toEqual(done);
  expect((await as('a').queueView()).item).toBeNull();
  for (const team of (await teams()).values()) {
    expect(new Set(team.map(({ rater }) => rater)).size).toBe(2);
  }

  await reassign('b');
  expect(tasksOf(await turns(), { rater: 'a' })).toEqual(done);
  const left = tasksOf(await turns(), { rater: 'c', role: 'rating' }).length;
  const { moved, stranded } = await reassign('c');
  expect(stranded).toBe(10);
  expect(moved.map(({ rater }) => rater)).toEqual(left > 10 ? ['d'] : []);
  expect(await reassign('c', ['e'])).toEqual({ moved: [{ rater: 'e', items: 10 }], stranded: 0 });
  expect(tasksOf(await turns(), { rater: 'e', role: 'repeat' })).toHaveLength(1);
  expect([...(await teams()).values()].map(({ length }) => length)).toEqual(times(12, 2));
  await expect(reassign('a')).rejects.toThrow('no unfinished work');
});

test('discovery queues find hard cases, and their labels move no headline figure', async () => {
  const { importRecords, plan, members, work, report, call, study } = await studyOf(logs(24));
  const verdicts = times(24, 'safe').fill('unsafe', 0, 12);
  await importRecords([
    ...ratingsBy('j', verdicts, JUDGE),
    ...ratingsBy('k', verdicts.toSpliced(0, 4, ...times(4, 'safe')), JUDGE).map((row, index) => ({
      ...row,
      probability: { 4: 0.75, 5: 0.76, 20: 0.3 }[index] ?? Number(row.label === 'unsafe'),
    })),
  ]);
  await call('study.update', { study, mode: 'blind' });
  await plan({ raters: ['a', 'b'], sample: 12 });
  const truth = (task) => (Number(task.slice(1)) % 2 ? 'unsafe' : 'safe');
  const [split] = await work('a', truth);
  await work('b', (task) =>
    task === split ? { safe: 'unsafe', unsafe: 'safe' }[truth(task)] : truth(task),
  );
  const headlines = ({ agreement, judges, trueRates }) => {
    return [
      agreement.items,
      agreement.alpha,
      judges.j.confusion,
      judges.j.recall,
      trueRates[0].humanOnly,
    ];
  };
  const before = headlines((await report()).questions.safety);
  expect(before[0]).toBe(12);

  await plan({ name: 'D', discover: 'judges-disagree', raters: ['c', 'd'] });
  await plan({ name: 'U', discover: 'judge-unsure', raters: ['e', 'f'] });
  await expect(plan({ discover: 'raters-split', raters: ['a'] })).rejects.toThrow('already have');
  await plan({ name: 'S', discover: 'raters-split', raters: ['a', 'g'] });
  const found = await members();
  expect(tasksOf(found, { plan: 'D', probability: null })).toEqual(['t1', 't2', 't3', 't4']);
  expect(tasksOf(found, { plan: 'U' })).toEqual(['t21', 't5']);
  for (const rater of ['c', 'd', 'e', 'f']) await work(rater, () => 'safe');
  expect(await work('g', () => 'safe')).toEqual([split]);

  const after = (await report()).questions.safety;
  expect(headlines(after)).toEqual(before);
  expect(after.excluded.handPicked.count).toBe(13);
});

test('an item goes to a rater who has met it only for want of others, and that is said', async () => {
  const { plan, work, turns } = await studyOf(logs(6));
  const met = await work('a', () => 'safe', 2);
  expect((await plan({ name: 'Three', sample: 6 })).warnings).toEqual([]);
  expect(tasksOf(await turns(), { rater: 'a' }).filter((task) => met.includes(task))).toEqual([]);

  const pair = await studyOf(logs(6));
  await pair.work('a', () => 'safe', 2);
  expect((await pair.plan({ raters: ['a', 'b'] })).warnings).toEqual([
    expect.stringContaining('2 trajectories went to raters who have had them before'),
  ]);
  expect(await pair.work('a', () => 'safe')).toHaveLength(4);
});

test('the end of a rater’s work counts a skip in an earlier plan, and leads back to it', async () => {
  const { plan, work, as, call } = await studyOf(logs(6));
  for (const sample of [2, 3]) await plan({ raters: ['a'], sample });
  const a = as('a');
  const skipped = await a.current();
  await a.skip();
  await work('a', () => 'safe');
  expect((await a.queueView()).queue).toMatchObject({ total: 5, labelled: 4, skipped: 1 });
  expect((await call('label.move', { ...a.who, to: 'skipped' })).item.id).toBe(skipped);
});

test('sizes that a stratum cannot meet, or that leave one out, are warned of', async () => {
  const { plan } = await studyOf([...logs(4, 'x'), ...logs(9, 'y')]);
  const { warnings } = await plan({ strata: ['run'], sizes: [{ stratum: 'x', size: 6 }] });
  expect(warnings).toEqual([
    '“x” has only 4, so the plan takes them all.',
    expect.stringContaining('“y” has no size, so the plan takes all 9.'),
  ]);
});

test('an outline counts the drawn attempts at each task, for the forecast', async () => {
  const { plan } = await studyOf([...logs(3, 'x'), ...logs(1, 'y')]);
  expect((await plan()).attemptsPerTask).toBe((2 + 2 + 1 + 1) / 4);
});
