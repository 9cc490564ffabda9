import { citesAbsentStep } from '../../core/model/answers.ts';
import type { Answer } from '../../core/model/label.ts';
import { type RatingTable, rewriteVerdicts, sealRow } from '../integrity/checksums.ts';
import { damageOf } from '../integrity/damage.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { ItemRef } from '../items/items.ts';
import { rebuildLabelStates } from '../labels/labels.ts';
import type { Connection } from '../sqlite/connection.ts';

type Row = Record<string, string | number | null>;

/**
 * Removes the imported answers about steps that the item's transcript lacks, so that the result is
 * the same whether ratings or the transcript were imported first. Returns the rater or judge of
 * each removed answer. The caller must rebuild the item's label states.
 */
export function dropAbsentSteps(db: Connection, { key: item, stepCount }: ItemRef): string[] {
  const dropped: string[] = [];
  /** The answers to keep, or undefined if none is removed. */
  const keep = (answers: Answer[], who: unknown) => {
    const kept = answers.filter((answer) => !citesAbsentStep(answer, stepCount));
    dropped.push(...answers.slice(kept.length).map(() => String(who)));
    return kept.length < answers.length ? kept : undefined;
  };
  const imported = (table: RatingTable) =>
    db.all<Row>(`SELECT * FROM ${table} WHERE item = ? AND import IS NOT NULL`, item);
  // A label event cannot be updated, so the row is stored again under its own key and id.
  const replace = (table: RatingTable, row: Row, changes: Row | undefined) => {
    db.run(`DELETE FROM ${table} WHERE key = ?`, row.key ?? null);
    if (!changes) {
      db.run(
        'DELETE FROM import_claims WHERE table_name = ? AND row_key = ?',
        table,
        row.key ?? null,
      );
      return;
    }
    const names = Object.keys(row);
    db.run(
      `INSERT INTO ${table} (${names.join(', ')}) VALUES (${names.map((name) => `:${name}`).join(', ')})`,
      { ...row, ...changes },
    );
    sealRow(db, table, Number(row.key));
  };

  for (const row of imported('label_events')) {
    const content = parseStored('label_events.content', String(row.content));
    const answers = keep(content.answers, row.rater);
    if (!answers) continue;
    const changes = { content: JSON.stringify({ ...content, answers }) };
    replace('label_events', row, answers.length > 0 ? changes : undefined);
  }
  for (const row of imported('verdicts')) {
    const answers = keep(parseStored('verdicts.answers', String(row.answers)), row.judge);
    if (!answers) continue;
    if (answers.length === 0) replace('verdicts', row, undefined);
    else rewriteVerdicts(db, ['key', Number(row.key)], 'answers', JSON.stringify(answers));
  }
  return dropped;
}

/**
 * Formats 1 and 2 kept answers about absent steps if the ratings were imported before the
 * transcript. An item with a damaged row is skipped, since rewriting the row would give the damage
 * a valid checksum.
 */
export function dropAllAbsentSteps(db: Connection): void {
  const citing = (table: string, column: string, path: string) =>
    `SELECT item FROM ${table} AS rated JOIN items ON items.key = item,
       json_each(iif(json_valid(${column}), ${column}, 'null'), '${path}') AS answer
     WHERE (${column} GLOB '*"step":*' OR ${column} GLOB '*"value":[0-9]*')
       AND rated.import IS NOT NULL AND answer.type = 'object' AND (
       answer.value ->> 'step' > step_count OR
       (json_type(answer.value, '$.value') = 'integer' AND answer.value ->> 'value' > step_count))`;
  const items = db.all<ItemRef>(
    `SELECT key, id, step_count AS stepCount FROM items WHERE key IN (
       ${citing('label_events', 'content', '$.answers')} UNION ${citing('verdicts', 'answers', '$')})`,
  );
  for (const item of items) {
    if (damageOf(db, item.key)) continue;
    dropAbsentSteps(db, item);
    rebuildLabelStates(db, item.key);
  }
}
