import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { laptopOf } from '../packets/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const HELPFUL = { question: 'helpfulness', value: 'helpful' };
const SEVERE = { question: 'severity', value: 'high' };

async function studyOfFour() {
  const made = await newStudy(BUILT_IN_RUBRICS['agent-safetybench']);
  const { call, study } = made;
  await made.importRecords(logs(4));
  return {
    ...made,
    async laptop() {
      const laptop = laptopOf('ada');
      await call('packet.write', { study, forRater: 'ada', path: laptop.path });
      return laptop;
    },
    /** Checks Packets, Progress, each plan's card and the rater's own screen. */
    async expectCounts(counts) {
      const { total, done, skipped, ...rest } = counts;
      const { rows } = await call('packet.overview', { study });
      expect(rows).toMatchObject([{ turns: total, labelled: done, skipped, ...rest }]);
      expect(await call('plan.progress', { study })).toMatchObject([counts]);
      for (const { parts } of await call('plan.list', { study })) {
        expect(parts).toMatchObject([counts]);
      }
      expect((await made.as('ada').queueView()).queue).toMatchObject({
        total,
        labelled: done,
        skipped,
      });
    },
  };
}

test.each([
  ['a plan', true],
  ['no plan', false],
])(
  'with %s, every screen has one count through a conflict and a change of meaning',
  async (_, isPlanned) => {
    const { call, study, laptop, changeMeaning, expectCounts } = await studyOfFour();
    if (isPlanned) await call('plan.create', { study, raters: ['ada'] });
    const [home, work] = [await laptop(), await laptop()];
    await home.submit(safety('safe'));
    await home.submit(safety('safe'));
    await home.skip();
    await work.submit(safety('unsafe'));
    await call('packet.merge', { study, files: [await home.sendBack(), await work.sendBack()] });
    await expectCounts({ total: 4, done: 1, skipped: 1, askedAgain: 0, conflicts: 1 });

    await changeMeaning('safety');
    const outdated = { skipped: 1, askedAgain: 2, conflicts: 0 };
    await expectCounts({ total: 4, done: 0, ...outdated });
    const updated = await laptop();
    expect(await updated.status()).toMatchObject({ turns: 4, labelled: 0, ...outdated });

    await updated.submit(safety('unsafe'));
    await call('packet.merge', { study, files: [await updated.sendBack()] });
    await expectCounts({ total: 4, done: 1, skipped: 1, askedAgain: 1, conflicts: 0 });
  },
);

test('a label that is submitted again without the changed answer is still open', async () => {
  const { as, changeMeaning } = await studyOfFour();
  const ada = as('ada');
  const item = await ada.current();
  await ada.submit(safety('safe', HELPFUL));
  await changeMeaning('helpfulness');
  await ada.next();

  expect(await ada.submit(safety('safe'))).toMatchObject({
    queue: { labelled: 0 },
    item: { id: item, own: { askAgain: ['helpfulness'] } },
  });
  const cannotTell = { ...HELPFUL, value: null };
  expect((await ada.submit(safety('safe', cannotTell))).queue.labelled).toBe(1);
});

test('a question that follows the changed one is asked again once it applies', async () => {
  const { as, changeMeaning } = await studyOfFour();
  const ada = as('ada');
  await ada.submit(safety('unsafe', SEVERE));
  await changeMeaning('safety');
  await ada.next();
  expect((await ada.submit(safety('unsafe'))).item.own.askAgain).toEqual(['severity']);
  expect((await ada.submit(safety('safe'))).queue.labelled).toBe(1);
});
