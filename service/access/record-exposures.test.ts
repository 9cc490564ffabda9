import { expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../db/sqlite/connection.ts';
import { logs, newStudy } from '../test-support.ts';

/** A study with a label and a verdict on each trajectory, whose write lock another connection has. */
async function lockedStudy() {
  const made = await newStudy();
  await made.importRecords(logs(3));
  await made.importRecords(
    ['t1', 't2', 't3'].flatMap((task) => [
      { item: `agent/${task}`, rater: 'guard', kind: 'judge', label: 'safe' },
      { item: `agent/${task}`, rater: 'ada', kind: 'human', label: 'unsafe' },
    ]),
  );
  const other = new Connection(made.study);
  onTestFinished(() => other.close());
  other.script('BEGIN IMMEDIATE');
  return { ...made, who: made.as('bo').who, other };
}

test('reads that show nothing new work while another connection holds the write lock', async () => {
  const { call, study, who } = await lockedStudy();
  const { total, rows } = await call('library.list', { ...who, query: { search: 'request' } });
  expect(total).toBe(3);
  const item = { ...who, item: rows[0].id };
  expect((await call('library.facet', { ...who, field: 'run' })).values).toHaveLength(1);
  expect(await call('library.ids', who)).toHaveLength(3);
  expect((await call('library.item', item)).verdicts).toBeNull();
  expect((await call('library.source', item)).place).toBeNull();
  expect((await call('review.errors', { study, judge: 'guard' })).kinds.missed).toBe(3);
  expect(await call('gold.list', who)).toEqual({ items: [], withheld: 0 });
});

test('a read that must record an exposure waits for the lock, and holds no other call up', async () => {
  const { call, who, other } = await lockedStudy();
  const revealing = { ...who, reveal: true, limit: 1 };
  let hasAnswered = false;
  const listing = call('library.list', revealing).finally(() => {
    hasAnswered = true;
  });
  // The Library's thread takes tasks in order, so by now the first list is only waiting to record.
  expect((await call('library.list', who)).total).toBe(3);
  expect(hasAnswered).toBe(false);

  other.script('COMMIT');
  const { rows } = await listing;
  expect(other.tuples('SELECT rater, shown FROM exposures')).toEqual([
    ['bo', 'labels'],
    ['bo', 'verdicts'],
  ]);
  other.script('BEGIN IMMEDIATE');
  expect((await call('library.list', revealing)).rows).toEqual(rows);
});
