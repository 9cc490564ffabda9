import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { contentOf } from '../../core/model/label-state.ts';
import { buildReport } from '../../core/reports/build-report.ts';
import { listItems } from '../../db/items/items.ts';
import { listAllLabelKeys, readLabelState } from '../../db/labels/labels.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { withRollback } from '../../db/sqlite/rollback.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { checkReturns } from './check-returns.ts';
import { mergeSteps } from './merge.ts';
import { laptopOf } from './test-support.ts';

/** Ada works on two machines at once, so her edits can conflict. */
const RATERS = ['ada', 'ada', 'bo', 'cy'];

const history = fc.array(
  fc.record({
    laptop: fc.nat(RATERS.length - 1),
    deed: fc.constantFrom('safe', 'safe', 'unsafe', 'unsafe', null, 'skip', 'undo', 'back', 'send'),
    clock: fc.date({ min: new Date('1980'), max: new Date('2100'), noInvalidDate: true }),
  }),
  { minLength: 60, maxLength: 60 },
);

async function act(laptop, deed) {
  const { item, canUndo } = await laptop.queueView();
  if (deed === 'undo' && canUndo) await laptop.call('label.undo', laptop.who);
  else if (!item || deed === 'back' || deed === 'undo') await laptop.move('back');
  else if (deed === 'skip') await laptop.skip();
  else await laptop.submit(safety(deed), { note: String(new Date().getFullYear()) });
}

/** Returns the lead's study, and every file that raters could send: early ones, last ones, packets. */
async function play(deeds) {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(12));
  await importRecords(
    logs(12).map(({ task }, n) => ({
      ...{ item: task, rater: 'judge', kind: 'judge', label: n % 3 ? 'safe' : 'unsafe' },
    })),
  );
  await call('plan.create', { study, raters: ['ada', 'bo', 'cy'], overlap: 2, repeats: 1 });
  const laptops = RATERS.map((rater) => laptopOf(rater));
  for (const { path, who } of laptops) {
    const mode = who.rater === 'cy' ? 'blind-then-reveal' : 'blind';
    await call('packet.write', { study, forRater: who.rater, path, settings: { mode } });
  }
  await call('study.close', { study });

  const early = [];
  for (const { laptop, deed, clock } of deeds) {
    vi.setSystemTime(clock);
    if (deed === 'send') early.push(await laptops[laptop].sendBack());
    else await act(laptops[laptop], deed);
  }
  const last = await Promise.all(laptops.map((laptop) => laptop.sendBack()));
  return { study, early, last, packets: laptops.map(({ path }) => path) };
}

function labelsIn(db) {
  return listItems(db).flatMap(({ key, id }) =>
    listAllLabelKeys(db, key)
      .map((labelKey) => {
        const { state, current, ratings } = readLabelState(db, labelKey);
        return { id, ...labelKey, state, ratings, content: contentOf(current) };
      })
      .sort((a, b) => (a.rater + a.role).localeCompare(b.rater + b.role)),
  );
}

test.each([1, 2])(
  'any order, grouping or repetition of merges, with any clocks, gives the same labels and report (seed %i)',
  async (seed) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const { study, early, last, packets } = await play(
      (await fc.sample(history, { seed, numRuns: 1 }))[0],
    );
    const copy = join(folderOf({}), 'copy.concord');
    copyFileSync(study, copy);
    const db = await openStudyFile(copy);
    onTestFinished(() => db.close());

    const outcomeOf = (groups) =>
      withRollback(db, () => {
        for (const { files, clock } of groups) {
          vi.setSystemTime(clock);
          const { checked, rejected } = checkReturns({ files }, { db });
          expect(rejected).toEqual([]);
          for (const step of mergeSteps(db, checked)) step();
        }
        return { labels: labelsIn(db), report: buildReport(loadDataset(db)) };
      });
    const expected = outcomeOf([{ files: last, clock: 0 }]);
    expect(expected.labels.map(({ state }) => state)).toContain('conflict');
    expect(expected.report.questions.safety.agreement.items).toBeGreaterThan(0);

    const whole = fc.tuple(...last.map((file, n) => fc.constantFrom(file, packets[n])));
    const again = fc.array(fc.constantFrom(...early, ...last), { maxLength: 6 });
    const merges = fc
      .tuple(whole, again)
      .map((lists) => lists.flat())
      .chain((files) => fc.shuffledSubarray(files, { minLength: files.length }))
      .chain((files) =>
        fc.tuple(...files.map((file) => fc.tuple(fc.constant(file), fc.nat(3), fc.nat()))),
      )
      .map((placed) =>
        [...Map.groupBy(placed, ([, group]) => group).values()].map((group) => ({
          files: group.map(([file]) => file),
          clock: group[0][2] * 1000,
        })),
      );
    await fc.assert(
      fc.property(merges, (groups) => void expect(outcomeOf(groups)).toEqual(expected)),
      { seed, numRuns: 10 },
    );
  },
);
