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
  const select = (selection, more = {}) =>
    made.call('report.select', { study: made.study, rater: 'bo', selection, ...more });
  const shownToBo = async () =>
    (await made.call('label.move', { ...made.as('bo').who, to: { item: missed } })).item.own.shown;
  return { ...made, missed, select, shownToBo };
}

test('a blind study lists nobody the trajectories behind a count', async () => {
  const { call, study, select } = await studyWithMiss();
  await call('study.update', { study, mode: 'blind' });
  await expect(select(misses)).rejects.toMatchObject({ code: 'withheld' });
  await expect(select(misses, { rater: undefined })).rejects.toThrow('rater');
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
  const filters = [{ field: { kind: 'metadata', key: 'intended_risk' }, values: ['SECRET-RISK'] }];
  await select({ kind: 'all' }, { options: { filters } });
  expect(await shownToBo()).toEqual(['revealing']);
});

test('a preview that shows verdicts needs a viewer to record them against', async () => {
  const { call, study } = await studyWithMiss();
  await call('packet.configure', { study, settings: { mode: 'side-by-side' } });
  await expect(call('packet.preview', { study, forRater: 'bo' })).rejects.toMatchObject({
    code: 'withheld',
  });
});
