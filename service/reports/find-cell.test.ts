import { expect, test } from 'vitest';
import { logs, newStudy, safety } from '../test-support.ts';

const misses = { kind: 'confusion', question: 'safety', judge: 'guard', cells: ['fn'] };

/** The judge calls both trajectories safe, and ada calls the first unsafe. */
async function studyWithMiss() {
  const made = await newStudy();
  await made.importRecords(logs(2));
  await made.importRecords(
    ['t1', 't2'].map((task) => ({
      item: `agent/${task}`,
      rater: 'guard',
      kind: 'judge',
      label: 'safe',
    })),
  );
  const missed = await made.as('ada').current();
  await made.as('ada').submit(safety('unsafe'));
  const select = (selection, options = {}, reveal = true) =>
    made.call('library.ids', {
      ...made.as('bo').who,
      reveal,
      query: { cell: { title: 'Misses', selection, options } },
    });
  const shownToBo = async () =>
    (await made.call('label.move', { ...made.as('bo').who, to: { item: missed } })).item.own.shown;
  return { ...made, missed, select, shownToBo };
}

test('a blind study lists nobody the trajectories behind a count', async () => {
  const { call, study, select } = await studyWithMiss();
  await call('study.update', { study, mode: 'blind' });
  await expect(select(misses)).rejects.toMatchObject({ code: 'withheld' });
  await expect(select(misses, {}, false)).rejects.toMatchObject({ code: 'withheld' });
});

test('in another mode, what the list gives away is recorded', async () => {
  const { missed, select, shownToBo } = await studyWithMiss();
  await select({ kind: 'all' });
  expect(await shownToBo()).toEqual([]);
  expect(await select(misses)).toEqual([missed]);
  expect((await shownToBo()).toSorted()).toEqual(['labels', 'verdicts']);
});

test('so is a revealing field that chose the list', async () => {
  const { select, shownToBo } = await studyWithMiss();
  const where = { 'metadata:intended_risk': ['SECRET-RISK'] };
  await select({ kind: 'all' }, { query: { where } });
  expect(await shownToBo()).toEqual(['revealing']);
});

test('and so is a group’s queue that was made from a judge’s misses', async () => {
  const { call, study, missed, select, shownToBo } = await studyWithMiss();
  const query = { where: { 'finding:safety': ['missed'] } };
  const lead = { study, rater: 'lead', reveal: true };
  const { id } = await call('library.queue', { ...lead, query, name: 'Second look' });
  const groupBy = { kind: 'queue' };
  expect(await select({ kind: 'all', group: id }, { groupBy })).toEqual([missed]);
  expect((await shownToBo()).toSorted()).toEqual(['labels', 'verdicts']);
});

test('a cell is a filter: it follows the study, combines, is saved, and goes with its judge', async () => {
  const { call, study, as, select } = await studyWithMiss();
  await as('ada').next();
  await as('ada').submit(safety('unsafe'));
  expect(await select(misses)).toHaveLength(2);

  const bo = { ...as('bo').who, reveal: true };
  const query = { search: 't2', cell: { title: 'Misses', selection: misses } };
  await call('library.saveView', {
    study,
    name: 'Misses',
    settings: { query, sort: null, columns: null },
  });
  expect(await call('library.views', as('bo').who)).toEqual([{ name: 'Misses', settings: null }]);
  const [{ settings }] = await call('library.views', bo);
  const listing = { ...bo, query: settings.query };
  expect((await call('library.list', listing)).rows).toMatchObject([{ task: 't2' }]);

  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  expect((await call('library.prune', listing)).settings.query).toEqual({
    search: 't2',
    where: {},
  });
});

test('a preview that shows verdicts needs a viewer to record them against', async () => {
  const { call, study } = await studyWithMiss();
  await call('packet.configure', { study, settings: { mode: 'side-by-side' } });
  await expect(call('packet.preview', { study, forRater: 'bo' })).rejects.toMatchObject({
    code: 'withheld',
  });
});
