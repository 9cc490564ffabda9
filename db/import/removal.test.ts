import { expect, test } from 'vitest';
import { logs, newStudy } from '../../service/test-support.ts';
import { openStudyFile } from '../sqlite/open.ts';
import { planRemoval, removeSome } from './removal.ts';

test('the preview of a removal names all that goes, and changes nothing', async () => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(4));
  await call('library.tag', { ...as('a').who, tag: 'odd' });
  await importRecords(
    ['t1', 't2', 't3', 't4', 'loose'].map((item) => ({ item, rater: 'b', label: 'safe' })),
  );
  const [ratings, transcripts] = await call('import.list', { study });
  const first = await call('import.previewRemoval', { study, key: transcripts.key });
  expect(first).toMatchObject({ losses: { trajectories: 0, tags: 0 }, kept: 4, leftOver: 0 });
  await call('import.remove', { study, key: transcripts.key });

  const before = await call('study.get', { study });
  expect(await call('import.previewRemoval', { study, key: ratings.key })).toMatchObject({
    losses: { trajectories: 4, looseItems: 1, labels: 5, tags: 4, verdicts: 0 },
    leftOver: 4,
  });
  expect(await call('study.get', { study })).toEqual(before);
  expect(await call('import.remove', { study, key: ratings.key })).toMatchObject({ removed: 5 });
});

test('a revised label is one label, in the list of imports and in the preview', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords([{ item: 'x', rater: 'a', label: 'safe', revised: 'unsafe' }]);
  const [{ key, labels }] = await call('import.list', { study });
  const { losses } = await call('import.previewRemoval', { study, key });
  expect([labels, losses.labels]).toEqual([1, 1]);
});

test('a removal that is cut short leaves a sound study, and removing again finishes it', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(2, 'other'));
  await importRecords(logs(50));
  const [{ key }] = await call('import.list', { study });
  const { losses } = await call('import.previewRemoval', { study, key });
  expect(losses.trajectories).toBe(50);

  const db = await openStudyFile(study);
  db.write(() => removeSome(db, key, planRemoval(db, key).first));
  db.close();
  expect((await call('backups.check', { study })).ok).toBe(true);
  expect((await call('import.list', { study }))[0]).toMatchObject({ key, items: 1 });
  expect(await call('import.remove', { study, key })).toMatchObject({ removed: 1 });
  expect(await call('import.list', { study })).toMatchObject([{ items: 2 }]);
});
