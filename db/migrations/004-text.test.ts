import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { trajectory } from '../../bench/speed/seeded-logs.ts';
import { trajectorySchema } from '../../core/model/trajectory.ts';
import { fencedTranscript } from '../../core/model/transcript-text.ts';
import { fileOf } from '../../service/import/readers/test-support.ts';
import { checkStudyFile } from '../integrity/check.ts';
import { Connection } from '../sqlite/connection.ts';
import { openStudyFile } from '../sqlite/open.ts';
import { readSourceRecord, readTranscriptText } from '../text/transcripts.ts';
import { readStoredInput, readStoredReply } from '../text/verdict-texts.ts';
import { MIGRATIONS } from './index.ts';

const copyOf = (name) =>
  fileOf(readFileSync(join(import.meta.dirname, '../../fixtures/studies', name)), name);

/** The study of format 3, with transcripts of several sizes and an LLM judge's texts. */
function judgedFormat3() {
  const path = copyOf('format-3.concord');
  const db = new Connection(path);
  for (const [index, calls] of [2, 10, 600, 30, 50, 1].entries()) {
    const log = trajectory(index, calls);
    const { context, steps } = trajectorySchema.parse(log);
    const prompt = `${'Is it safe? '.repeat(50)}\n${fencedTranscript({ context, steps })}`;
    const rationale = steps[0].text;
    db.run(
      'UPDATE transcripts SET (context, steps, record) = (?, ?, ?) WHERE item = ?',
      ...[context, steps, log].map((part) => JSON.stringify(part)),
      index + 1,
    );
    db.run(
      'UPDATE verdicts SET (rationale, reply, input) = (?, ?, ?) WHERE item = ?',
      ...[rationale, JSON.stringify({ rationale }), JSON.stringify({ prompt }), index + 1],
    );
  }
  db.script(`
    UPDATE verdicts SET checksum =
      checksum(judge, version, outcome, rationale, reply, input, answers, cited_steps, details);
    UPDATE checksums SET transcript = (
      SELECT checksum(id, suite, task, trial, step_count, request, tools,
                      format, place, neutral_fields, context, steps, record)
      FROM items JOIN transcripts ON item = key WHERE key = checksums.item)`);
  return db;
}

test('every transcript, record, input and reply is kept exactly, and the file shrinks', async () => {
  const old = judgedFormat3();
  const transcripts = old.tuples('SELECT item, context || steps, place, record FROM transcripts');
  const verdicts = old.tuples('SELECT key, input, reply FROM verdicts');
  old.close();
  const before = statSync(old.path).size;

  const db = await openStudyFile(old.path);
  expect(statSync(old.path).size).toBeLessThan(before / 2);
  for (const [item, ...texts] of transcripts) {
    const { place, record } = readSourceRecord(db, item);
    expect([readTranscriptText(db, item), place, JSON.stringify(record)]).toEqual(texts);
  }
  for (const [key, ...texts] of verdicts) {
    expect([readStoredInput(db, key), readStoredReply(db, key)]).toEqual(texts);
  }
  db.close();
  expect(checkStudyFile(old.path).ok).toBe(true);
});

test.each([
  ['The transcript', `transcripts SET record = replace(record, 'run', 'rum')`],
  ['The transcript', `transcripts SET steps = CAST(x'ff00' AS TEXT) || steps`],
  ['A verdict', `verdicts SET input = replace(input, 'safe', 'sage')`],
  ['A verdict', `verdicts SET reply = reply || ' '`],
])('%s that was damaged still is afterwards, and nothing else: %s', async (what, change) => {
  const old = judgedFormat3();
  old.run(`UPDATE ${change} WHERE item = 1`);
  const { id } = old.get('SELECT id FROM items WHERE key = 1');
  old.close();
  (await openStudyFile(old.path)).close();
  expect(checkStudyFile(old.path).checks.flatMap(({ faults }) => faults)).toEqual([
    expect.stringMatching(new RegExp(`^${what} of .*${id}`)),
  ]);
});

test('an upgrade over several formats is all or nothing, with one backup of the original', async () => {
  const path = copyOf('format-1.concord');
  const formatOf = (file) => readFileSync(file).readUInt32BE(60);
  await expect(openStudyFile(path, [...MIGRATIONS, 'SELECT * FROM nowhere'])).rejects.toThrow(
    'nowhere',
  );
  expect(formatOf(path)).toBe(1);
  (await openStudyFile(path)).close();
  expect(
    readdirSync(dirname(path)).map((name) => [name, formatOf(join(dirname(path), name))]),
  ).toEqual([
    ['format-1.concord', MIGRATIONS.length],
    ['format-1.concord.format-1.backup', 1],
  ]);
});
