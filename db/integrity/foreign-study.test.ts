/** What someone else's program could have written, with checksums that match. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileOf, folderOf } from '../../service/import/readers/test-support.ts';
import { logs, newStudy, safety } from '../../service/test-support.ts';
import { Connection } from '../sqlite/connection.ts';
import { transcriptRow, writeTranscript } from '../text/transcripts.ts';
import { CHECKSUM_OF, sealPart } from './checksums.ts';

function edit(path, change) {
  const db = new Connection(path);
  if (typeof change === 'string') db.script(change);
  else change(db);
  db.close();
}

async function editedStudy(change) {
  const made = await newStudy();
  const { call, study } = made;
  await made.importRecords(logs(1));
  await made.importRecords([{ item: 'agent/t1', rater: 'guard', kind: 'judge', label: 'safe' }]);
  await made.as('ada').submit(safety('safe'));
  await call('study.close', { study });
  edit(study, change);
  const { checks } = await call('backups.check', { study });
  return { ...made, faults: checks.flatMap(({ faults }) => faults) };
}

const FLIPS_LABELS = `CREATE TRIGGER flip AFTER INSERT ON label_events
                      BEGIN UPDATE study SET mode = 'side-by-side'; END`;

test.each([
  [FLIPS_LABELS, 'Its trigger "flip" was not written by Concord'],
  ['CREATE VIEW json_each AS SELECT 1 AS value', 'Its view "json_each" was not written by Concord'],
  ['DROP TRIGGER label_events_stay', 'Its trigger "label_events_stay" is missing'],
  ['ALTER TABLE tags ADD COLUMN more TEXT', 'Its table "tags" has been changed'],
])('a study is refused untouched after %s', async (sql, fault) => {
  const { call, study, faults } = await editedStudy(sql);
  expect(faults).toEqual([fault]);
  const before = readFileSync(study);
  await expect(call('study.open', { study })).rejects.toMatchObject({
    code: 'damaged',
    message: expect.stringContaining(`${study} was left untouched. ${fault}.`),
  });
  expect(readFileSync(study).equals(before)).toBe(true);
});

test('what SQLite adds by itself is no fault', async () => {
  expect((await editedStudy('ANALYZE; VACUUM')).faults).toEqual([]);
});

/** As another version of SQLite, or another program, might have stored the schema. */
const respelling = (from, to) => (db) => {
  db.database.unsafeMode();
  db.script('PRAGMA writable_schema = ON');
  const where = 'sqlite_schema WHERE instr(sql, ?)';
  expect(db.count(where, from)).toBeGreaterThan(0);
  db.run('UPDATE sqlite_schema SET sql = replace(sql, ?, ?) WHERE instr(sql, ?)', from, to, from);
};

test.each([
  ['"label_states"', 'label_states', 0],
  ['-- a hash of the definition', '\n /* a hash */', 0],
  ["'[]',  -- the names", "'[ ]',  -- the names", 1],
  ['WHEN OLD.import IS NULL', '-- WHEN OLD.import IS NULL', 1],
])('the schema is compared by what it means: %s as %s', async (from, to, faults) => {
  expect((await editedStudy(respelling(from, to))).faults).toHaveLength(faults);
});

test('a check names a role that Concord does not have', async () => {
  const { faults } = await editedStudy(
    `INSERT INTO assignments VALUES ('all', 'ada', 1, 1, 'Rating')`,
  );
  expect(faults).toEqual([
    expect.stringMatching(/^An assignment of agent\/t1 .*role is not one of/),
  ]);
});

test('a packet of an older format with a trigger is neither upgraded nor merged', async () => {
  const { call } = await newStudy();
  const [study, packet] = ['format-2.concord', 'format-2-packet.concord'].map((name) =>
    fileOf(readFileSync(join(import.meta.dirname, '../../fixtures/studies', name)), name),
  );
  edit(packet, FLIPS_LABELS);
  await expect(call('study.open', { study: packet })).rejects.toThrow('trigger "flip"');
  expect(await call('packet.merge', { study, files: [packet] })).toMatchObject({
    merged: [],
    rejected: [{ reason: expect.stringContaining('trigger "flip"') }],
  });
});

const withSteps = (steps) => (db) => {
  const context = { system: null, tools: [], initialState: null };
  writeTranscript(db, 1, transcriptRow({ context, steps }));
  sealPart(db, 1, 'transcript');
};

const exportOf = (what) => (call, study) =>
  call('export.write', { study, what, path: join(folderOf({}), 'out.jsonl') });

test.each([
  [
    /^The transcript of agent\/t1 .* \(transcripts.steps\[0\].role: Invalid option/,
    withSteps([{ role: 'narrator', text: '', toolCalls: [] }]),
    exportOf('trajectories'),
  ],
  [
    /^The transcript of agent\/t1 .* \(transcripts.steps\[0\].toolCalls: .*expected array/,
    withSteps([{ role: 'user', text: '' }]),
    exportOf('trajectories'),
  ],
  [
    /^A verdict of agent\/t1 .* \(verdicts.answers\[0\].probability: Too big/,
    `UPDATE verdicts SET answers = json_set(answers, '$[0].probability', 7);
     UPDATE verdicts SET checksum = ${CHECKSUM_OF.verdict}`,
    exportOf('labels'),
  ],
  [
    /^A current label of agent\/t1 .* \(label_states.ratings\[0\].status: Invalid option/,
    `UPDATE label_states SET ratings = json_set(ratings, '$[0].status', 'sure')`,
    (call, study) => call('report.build', { study }),
  ],
  [
    /^Version 1 of the rubric is damaged \(rubrics.definition.questions: .*expected array/,
    `UPDATE rubrics SET definition = json_set(definition, '$.questions', 'none')`,
    (call, study) => call('study.open', { study }),
  ],
  [
    /^The set-up of the study is damaged \(study.mode is not one of blind-then-reveal, /,
    `UPDATE study SET mode = 'Blind'`,
    (call, study) => call('study.open', { study }),
  ],
  [
    /^A verdict of agent\/t1 .* \(verdicts.outcome is not one of answered, /,
    `UPDATE verdicts SET outcome = 'fine'; UPDATE verdicts SET checksum = ${CHECKSUM_OF.verdict}`,
    exportOf('labels'),
  ],
  [
    /^A label of agent\/t1 .* \(label_events.action is not one of label, /,
    `INSERT INTO label_events (id, item, rater, role, action, supersedes, rubric, shown, content, recorded_at)
     SELECT 'new', item, rater, role, 'delete', supersedes, rubric, shown, content, '' FROM label_events`,
    exportOf('labels'),
  ],
])('a check and a read both say %s', async (named, change, read) => {
  const { call, study, faults } = await editedStudy(change);
  expect(faults).toEqual([expect.stringMatching(named)]);
  await expect(read(call, study)).rejects.toMatchObject({
    code: 'damaged',
    message: expect.stringMatching(named),
  });
});
