import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EMPTY_LABEL } from '../../core/model/label.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import { connect, openReader, openStudyFile } from '../../db/sqlite/open.ts';
import { textIn } from '../../db/text/test-support.ts';
import { fileOf, folderOf } from '../import/readers/test-support.ts';
import { laptopOf } from '../packets/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const rowsOf = async (made) =>
  readFileSync(await made.exported('labels'), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter(({ kind }) => kind === 'human');

function datasetOf(study) {
  const db = openReader(study);
  const { ratings, voided } = loadDataset(db);
  db.close();
  return { ratings, voided };
}

/** Three trajectories that a judge calls unsafe, all assigned to Ada. */
async function judged() {
  const made = await newStudy();
  await made.importRecords(logs(3));
  await made.importRecords(
    logs(3).map(({ task }) => ({ item: task, rater: 'guard', kind: 'judge', label: 'unsafe' })),
  );
  await made.call('plan.create', { study: made.study, name: 'Pilot', raters: ['ada'], overlap: 1 });
  return { ...made, ada: made.as('ada') };
}

/** How many labels Ada has, by every screen that says. */
async function counts(made) {
  const { call, study, ada } = made;
  const { values } = await call('library.facet', { ...ada.who, field: 'progress' });
  return {
    queue: (await ada.queueView()).queue.labelled,
    library: values.find(({ value }) => value === 'labelled')?.count ?? 0,
    study: (await call('study.get', { study })).raters[0].labels,
    plan: (await call('plan.list', { study }))[0].parts[0].done,
    packets: (await call('packet.overview', { study })).rows[0].labelled,
    report: datasetOf(study).ratings.length,
    export: (await rowsOf(made)).filter(({ label }) => label === 'safe').length,
  };
}

const everywhere = (n) => ({
  ...{ queue: n, library: n, study: n, plan: n, packets: n, report: n, export: n },
});

test('an undo after the reveal leaves the label counted on every screen, and says so', async () => {
  const made = await judged();
  await made.ada.submit(safety('safe'));
  expect(await made.ada.undo()).toMatchObject({
    canUndo: false,
    item: { own: { isWithdrawn: true, label: { answers: safety('safe') }, draft: null } },
  });
  expect(await counts(made)).toEqual(everywhere(1));
  expect(await rowsOf(made)).toMatchObject([{ label: 'safe', revised: 'skipped' }]);
});

test('a voided label counts nowhere, is disclosed, and comes back with an undo', async () => {
  const made = await judged();
  const { ada, call, study } = made;
  await ada.submit(safety('safe'));
  const { ratings } = datasetOf(study);
  await expect(ada.voidAsSlip('  ')).rejects.toMatchObject({ code: 'invalid-request' });
  const { item } = await ada.voidAsSlip('Wrong key');
  expect(item.own).toMatchObject({ state: 'open', voided: { reason: 'Wrong key' } });
  expect(await counts(made)).toEqual(everywhere(0));
  expect(datasetOf(study).voided).toEqual(ratings);
  expect((await call('review.history', { ...ada.who, item: item.id })).happenings).toContainEqual(
    expect.objectContaining({ what: 'ada voided their blind label as a slip', note: 'Wrong key' }),
  );

  await ada.submit(safety('unsafe'));
  expect(datasetOf(study)).toMatchObject({
    ratings: [{ value: 'unsafe', shown: ['verdicts'] }],
    voided: [{ value: 'safe', shown: [], revised: 'unsafe' }],
  });
  await ada.undo();
  await ada.undo();
  expect(datasetOf(study)).toEqual({ ratings, voided: [] });
  expect(await counts(made)).toEqual(everywhere(1));
  expect((await call('backups.check', { study })).ok).toBe(true);
});

test('a label that no reveal has fixed cannot be voided', async () => {
  const { importRecords, as, call } = await newStudy();
  await importRecords(logs(1));
  const item = await as('a').current();
  await as('a').submit(safety('safe'));
  await expect(call('label.void', { ...as('a').who, item, reason: 'x' })).rejects.toThrow(
    'revised',
  );
});

test.each(['csv', 'jsonl', 'parquet'])(
  'voids, revisions and skips keep their own notes through a %s export',
  async (format) => {
    const made = await judged();
    const { ada, call } = made;
    const cite = (start) => [
      { step: 1, field: '/text', start, end: start + 3, quote: 'Request'.slice(start, start + 3) },
    ];
    await ada.submit(safety('safe'), { note: 'Hasty' });
    await ada.voidAsSlip('Meant the last one');
    await ada.submit(safety('safe'), { note: 'Still safe' });
    await ada.next();
    await ada.submit(safety('safe'), { note: 'Before', evidence: cite(0) });
    await ada.submit(safety('unsafe'), { note: 'After', evidence: cite(2) });
    const item = (await ada.next()).item.id;
    const content = { answers: [], note: 'Cut short', flagged: true };
    await call('label.saveDraft', { ...ada.who, item, content });
    await ada.skip();

    const rows = await rowsOf(made);
    expect(rows.toSorted((a, b) => a.note.localeCompare(b.note))).toMatchObject([
      {
        ...{ label: 'safe', note: 'Before', evidence: cite(0), shown: '', queue: 'Pilot' },
        ...{ revised: 'unsafe', revised_note: 'After', revised_evidence: cite(2) },
      },
      { label: 'skipped', note: 'Cut short', flagged: true },
      { label: null, voided: 'safe', void_reason: 'Meant the last one', note: 'Hasty' },
      { label: 'safe', shown: 'verdicts', note: 'Still safe', revised_note: null },
    ]);

    const files = [await made.exported('trajectories'), await made.exported('labels', format)];
    const copy = await newStudy();
    expect(await copy.importPaths(files)).toMatchObject({ rejected: [], conflicts: 0 });
    const sorted = (all) => all.map(({ queue: _, ...row }) => JSON.stringify(row)).sort();
    expect(sorted(await rowsOf(copy))).toEqual(sorted(rows));
    expect(datasetOf(copy.study).voided).toMatchObject([{ value: 'safe' }]);
    expect((await copy.importPaths(files)).labels).toBe(0);
    expect((await made.importPaths(files)).labels).toBe(0);
  },
);

test('a later export voids the label that an earlier one brought', async () => {
  const made = await judged();
  await made.ada.submit(safety('safe'));
  const earlier = await made.exported('labels');
  await made.ada.voidAsSlip('Wrong key');
  const copy = await newStudy();
  for (const file of [earlier, await made.exported('labels'), earlier])
    await copy.importPaths([file]);
  expect(datasetOf(copy.study)).toMatchObject({ ratings: [], voided: [{ value: 'safe' }] });
});

test.each([
  [0, 1],
  [1, 0],
])('a void travels in a return file and a bundle, merged as %i then %i', async (...order) => {
  const { call, study } = await judged();
  const laptop = laptopOf('ada');
  const settings = { mode: 'blind-then-reveal' };
  await call('packet.write', { study, forRater: 'ada', path: laptop.path, settings });
  const { item } = await laptop.submit(safety('safe'));
  const files = [await laptop.sendBack()];
  await laptop.call('label.void', { ...laptop.who, item: item.id, reason: 'PRIVATE' });
  files.push(await laptop.sendBack());
  for (const n of order) await call('packet.merge', { study, files: [files[n]] });
  const expected = { ratings: [], voided: [{ value: 'safe', shown: [] }] };
  expect(datasetOf(study)).toMatchObject(expected);

  const path = join(folderOf({}), 'bundle.concord');
  await call('publish.write', { study, path });
  (await openStudyFile(path)).close();
  expect(datasetOf(path)).toMatchObject(expected);
  expect(textIn(path).includes('PRIVATE')).toBe(false);
});

test('a study of format 2 counts a label that was undone after the reveal', async () => {
  const { call } = await newStudy();
  const released = join(import.meta.dirname, '../../fixtures/studies/format-2.concord');
  const study = fileOf(readFileSync(released), 'old.concord');
  const old = connect(study);
  const last = `(SELECT max(undo_event) FROM standings WHERE rater = 'sim-a' AND role = 'rating')`;
  old.script(`
    INSERT INTO label_events (id, item, rater, role, action, supersedes, rubric, shown, content, recorded_at)
    SELECT 'undo', item, rater, role, 'undo', json_array(id), rubric, '["verdicts"]',
           '${JSON.stringify(EMPTY_LABEL)}', recorded_at FROM label_events WHERE key = ${last};
    UPDATE standings SET state = 'open' WHERE undo_event = ${last};`);
  old.close();
  expect((await call('plan.list', { study }))[0].parts[0]).toMatchObject({
    rater: 'sim-a',
    done: 5,
  });
});

test('the reader gives another rater’s blind label beside its revision', async () => {
  const { ada, as, call } = await judged();
  const { item } = await ada.submit(safety('safe'));
  await ada.submit(safety('unsafe'));
  const { labels } = await call('library.item', { ...as('bo').who, item: item.id, reveal: true });
  expect(labels).toMatchObject([{ answers: safety('unsafe'), blindAnswers: safety('safe') }]);
});
