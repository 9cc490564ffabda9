import { expect, onTestFinished, test, vi } from 'vitest';
import { openReader } from '../../db/sqlite/open.ts';
import { newStudy } from '../test-support.ts';
import { catchUp } from './background-reads.ts';
import { catalogOf } from './catalog.ts';

/** Their requests run against their tasks, and there are more than one read takes. */
const logs = (first, end) =>
  Array.from({ length: end - first }, (_, index) => ({
    run: 'run',
    task: `t${first + index}`,
    steps: [{ role: 'user', text: `${index % 2 ? 'Order' : 'order'} ${9000 - first - index}` }],
  }));

test('columns are read ahead, and what was half read before an import is dropped', async () => {
  const { call, study, importRecords } = await newStudy();
  const db = openReader(study);
  onTestFinished(() => db.close());
  await importRecords(logs(0, 2100));
  const stale = catalogOf(db).slowColumns;
  stale.request.advance(0);
  expect(stale.request.isDone).toBe(false);

  await importRecords(logs(2100, 2110));
  const catalog = catalogOf(db);
  catchUp(catalog);
  const columns = Object.values(catalog.slowColumns);
  await vi.waitUntil(() => columns.every(({ isDone }) => isDone), { timeout: 20_000 });
  const ranks = [...catalog.keys].map((key) => catalog.slowColumns.request.result.at(key));
  expect(ranks).toEqual(Array.from({ length: 2110 }, (_, index) => 2110 - index));

  const sort = { field: 'request', descending: false };
  const { rows } = await call('library.list', { study, rater: 'ada', sort, limit: 2 });
  expect(rows.map(({ task }) => task)).toEqual(['t2109', 't2108']);
});
