/** SQLite notices a broken page, but not a changed byte within a value. These checksums do. */
import type { Connection } from './connection.ts';
import { checksumOf } from './hash.ts';
import type { TrajectoryRow } from './items.ts';

/** The SQL that works each stored checksum out again. */
export const CHECKSUM_OF = {
  /** Of `items LEFT JOIN transcripts`. Nothing in it changes once it is stored. */
  transcript: `checksum(id, suite, task, trial, step_count, request, tools,
                        format, place, neutral_fields, context, steps, record)`,
  fields: 'checksum(metadata, revealing)',
  label: 'checksum(rater, role, action, supersedes, shown, content)',
  verdict:
    'checksum(judge, version, outcome, rationale, reply, input, answers, cited_steps, details)',
};

/** Call it once a trajectory and its transcript have been written. */
export function sealTrajectory(db: Connection, item: number): void {
  db.run(
    `INSERT OR REPLACE INTO checksums
     SELECT key, ${CHECKSUM_OF.transcript}, ${CHECKSUM_OF.fields}
     FROM items LEFT JOIN transcripts ON item = key WHERE key = ? AND step_count IS NOT NULL`,
    item,
  );
}

/** The same from the row in hand, which spares an import reading each transcript back. */
export function sealImported(db: Connection, item: number, row: TrajectoryRow): void {
  const { id, suite, task, trial, stepCount, request, tools } = row;
  const { format, place, neutralFields, context, steps, record } = row;
  const names = [id, suite, task, trial, stepCount, request, tools];
  const transcript = checksumOf(...names, format, place, neutralFields, context, steps, record);
  db.run(
    'INSERT INTO checksums VALUES (?, ?, ?)',
    item,
    transcript,
    checksumOf(row.metadata, row.revealing),
  );
}

export function sealFields(db: Connection, item: number): void {
  db.run(
    `UPDATE checksums SET fields = (SELECT ${CHECKSUM_OF.fields} FROM items WHERE key = item)
     WHERE item = ?`,
    item,
  );
}

/** For a label event or a verdict that has been rewritten or copied with changes. */
export function sealRow(db: Connection, table: string, key: number): void {
  const sum = table === 'verdicts' ? CHECKSUM_OF.verdict : CHECKSUM_OF.label;
  db.run(`UPDATE ${table} SET checksum = ${sum} WHERE key = ?`, key);
}
