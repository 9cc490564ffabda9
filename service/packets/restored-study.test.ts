import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rubricSchema } from '../../core/model/rubric.ts';
import { fileOf, folderOf } from '../import/readers/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { returnText, workInReturn } from './return-file.ts';
import { laptopOf } from './test-support.ts';

/** Ada labels one trajectory under a revised rubric, which a restore then takes from the study. */
async function restoredAfter(revise) {
  const lead = await newStudy();
  const { call, study } = lead;
  await lead.importRecords(logs(3));
  await call('plan.create', { study, raters: ['ada'] });
  const ada = laptopOf('ada');
  const pack = async () => {
    const path = join(folderOf({}), 'ada.concord');
    await call('packet.write', { study, forRater: 'ada', path });
    await ada.call('study.close', { study: ada.who.study });
    copyFileSync(path, ada.path);
  };
  await pack();
  const { name: backup } = await call('backups.take', { study });
  await revise(lead);
  await pack();
  await ada.submit(safety('unsafe'));
  await call('backups.restore', { study, backup });
  return {
    ...lead,
    ...{ ada, pack },
    merge: (...files) => call('packet.merge', { study, files }),
    history: () => call('rubric.history', { study }),
    async answers() {
      const lines = readFileSync(await lead.exported('labels'), 'utf8')
        .trim()
        .split('\n');
      return lines
        .map((line) => JSON.parse(line))
        .map((row) => `${row.question} ${row.label}`)
        .sort();
    },
  };
}

const reword =
  (change) =>
  async ({ call, study }) => {
    const { rubric } = await call('study.get', { study });
    await call('rubric.save', { study, proposal: { rubric: change(rubricSchema.parse(rubric)) } });
  };
const redefine = (lead) => lead.changeMeaning();

test('a return brings a rewording that the study lost, and its labels count', async () => {
  const { ada, merge, answers, call, study } = await restoredAfter(
    reword((rubric) => ({ ...rubric, name: 'Ours' })),
  );
  expect((await merge(await ada.sendBack())).merged).toMatchObject([{ labels: 1, rubrics: 1 }]);
  expect(await answers()).toEqual(['safety unsafe']);
  expect((await call('study.get', { study })).rubric.version).toBe(1);
  expect((await merge(ada.path)).merged).toMatchObject([{ events: 0, rubrics: 0 }]);
});

test('a lost meaning comes back apart, and counts once the lead goes back to its version', async () => {
  const { ada, merge, answers, history, call, study } = await restoredAfter(async (lead) => {
    await lead.changeMeaning();
    await reword((rubric) => ({ ...rubric, name: 'Ours' }))(lead);
  });
  expect((await merge(ada.path)).merged).toMatchObject([{ labels: 1, rubrics: 2 }]);
  expect(await answers()).toEqual(['safety@2 unsafe']);
  const { rubric } = (await history()).find(({ isReturned, labels }) => isReturned && labels === 1);
  await call('rubric.save', { study, proposal: { restore: rubric.id } });
  expect(await answers()).toEqual(['safety unsafe']);
  expect((await call('plan.progress', { study }))[0].done).toBe(1);
});

test('a lost meaning is not pooled with one that the restored study gave the same number', async () => {
  const { ada, merge, answers, changeMeaning, pack, call, study } = await restoredAfter(redefine);
  await changeMeaning('safety', 'Laxer.');
  const file = await ada.sendBack();
  await merge(file);
  expect(await answers()).toEqual(['safety@3 unsafe']);

  await pack();
  expect((await ada.queueView()).item.own.askAgain).toEqual(['safety']);
  await ada.submit(safety('safe'));
  expect((await merge(await ada.sendBack(), file)).rejected).toEqual([]);
  expect(await answers()).toEqual(['safety safe', 'safety@3 unsafe']);
  expect((await call('backups.check', { study })).ok).toBe(true);
});

test('a packet from the restored study takes over unsent labels on the lost version', async () => {
  const { ada, merge, answers, pack } = await restoredAfter(redefine);
  await pack();
  expect(await ada.status()).toMatchObject({ isSuperseded: false, unsent: 1, askedAgain: 1 });
  await merge(await ada.sendBack());
  expect(await answers()).toEqual(['safety@2 unsafe']);
});

test.each([
  ['is not what its id names', (work) => (work.rubrics[0].definition.name = 'Other'), 'not valid'],
  ['is no rubric', (work) => (work.rubrics[0].definition = { questions: 7 }), 'not valid'],
  ['is missing', (work) => (work.rubrics = []), 'whole packet'],
  ['lacks the answer', (work) => (work.events[0].content.answers[0].value = 'x'), 'does not fit'],
])('a return whose rubric %s is refused, and leaves nothing', async (_, spoil, reason) => {
  const { ada, merge, history } = await restoredAfter(redefine);
  const work = workInReturn(readFileSync(await ada.sendBack()));
  spoil(work);
  expect((await merge(fileOf(returnText(work)))).rejected[0].reason).toContain(reason);
  expect(await history()).toHaveLength(1);
});
