import { expect, onTestFinished, test } from 'vitest';
import { logs, newStudy, safety } from '../../service/test-support.ts';
import { listItems } from '../items/items.ts';
import { openStudyFile } from '../sqlite/open.ts';
import { rebuildLabelStates } from './labels.ts';

async function workedStudy() {
  const { study, as, importRecords } = await newStudy();
  await importRecords(logs(3));
  await importRecords([{ item: 't1', rater: 'b', label: 'safe' }]);
  const a = as('a');
  await a.submit(safety('unsafe'), { flagged: true });
  await a.skip();
  await a.submit(safety(null));
  await a.undo();
  const db = await openStudyFile(study);
  onTestFinished(() => db.close());
  return db;
}

test('the file itself refuses to change or delete a label event', async () => {
  const db = await workedStudy();
  expect(() => db.run(`UPDATE label_events SET content = '{}'`)).toThrow('append-only');
  expect(() => db.run('DELETE FROM label_events')).toThrow('append-only');
});

test('current labels can be rebuilt from the events alone', async () => {
  const db = await workedStudy();
  const before = db.all('SELECT * FROM label_states');
  db.run('DELETE FROM label_states');
  for (const { key } of listItems(db)) rebuildLabelStates(db, key);
  expect(before).toHaveLength(4);
  expect(db.all('SELECT * FROM label_states')).toEqual(before);
});
