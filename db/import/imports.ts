import type { PastImport } from '../../core/contract/transfer.ts';
import type { Question, RubricVersion } from '../../core/model/rubric.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { dropUnusedImages } from '../items/images.ts';
import { type RunFamily, settleNames } from '../items/runs.ts';
import { dropAddedFields } from '../items/second-copies.ts';
import { rebuildLabelStates } from '../labels/labels.ts';
import { keepingPackedItems } from '../packets/packed-items.ts';
import { emptyIndex } from '../query/search.ts';
import { currentRubric, dropRubric, listRubrics } from '../rubrics/rubrics.ts';
import type { Connection } from '../sqlite/connection.ts';
import { markForCompaction } from '../sqlite/erase.ts';
import { eraseUnusedText } from '../text/transcripts.ts';
import { dropInput, eraseUnusedInputs } from '../text/verdict-texts.ts';
import { dropUnusedWeights } from './imported-sample.ts';
import { narrowingScales } from './judge-scales.ts';

const IMPORTED_TABLES = ['items', 'label_events', 'verdicts'] as const;

type ImportedTable = (typeof IMPORTED_TABLES)[number];

export function recordImport(db: Connection, name: string, options: object): number {
  return db.run(
    'INSERT INTO imports (started_at, name, options) VALUES (?, ?, ?)',
    new Date().toISOString(),
    name,
    JSON.stringify(options),
  );
}

/** Notes that an import brought a row which the study already had. */
export function claim(db: Connection, table: ImportedTable, row: number, importKey: number): void {
  db.run(
    'INSERT INTO import_claims VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    table,
    row,
    importKey,
  );
}

/** Newest first. An import that has added nothing is not listed. */
export function listImports(db: Connection): PastImport[] {
  const owned = (table: ImportedTable | 'added_fields', each = '*') =>
    new Map(
      db.tuples<[number, number]>(`SELECT import, count(${each}) FROM ${table} GROUP BY import`),
    );
  const [items, verdicts] = [owned('items'), owned('verdicts')];
  // A label and its revision are two events.
  const labels = owned('label_events', `DISTINCT concat_ws(' ', item, role, rater)`);
  const fields = owned('added_fields', 'DISTINCT name');
  return db
    .all<Pick<PastImport, 'key' | 'name' | 'startedAt'>>(
      'SELECT key, name, started_at AS startedAt FROM imports ORDER BY key DESC',
    )
    .map((past) => ({
      ...past,
      items: items.get(past.key) ?? 0,
      labels: labels.get(past.key) ?? 0,
      verdicts: verdicts.get(past.key) ?? 0,
      fields: fields.get(past.key) ?? 0,
    }))
    .filter((past) => past.items + past.labels + past.verdicts + past.fields > 0);
}

const UNUSED_ITEMS = `items WHERE (import = ? OR import IS NULL)
  AND key NOT IN (SELECT item FROM label_events UNION SELECT item FROM verdicts UNION SELECT item FROM drafts)
  AND key NOT IN (SELECT row_key FROM import_claims WHERE table_name = 'items')`;

export function removeImport(db: Connection, key: number) {
  return db.write(() => {
    if (db.count('imports WHERE key = ?', key) === 0) {
      throw new ConcordError('not-found', 'The study has no such import. It may be gone already.');
    }
    const owned = db.count('items WHERE import = ?', key);
    db.run('DELETE FROM import_claims WHERE import = ?', key);
    for (const table of IMPORTED_TABLES) {
      db.run(
        `UPDATE ${table} SET import = coalesce(
           (SELECT min(import) FROM import_claims WHERE table_name = ? AND row_key = key), import)
         WHERE import = ?`,
        table,
        key,
      );
    }

    const rated = db.tuples<[number]>(
      'SELECT DISTINCT item FROM label_events WHERE import = ?',
      key,
    );
    db.run('DELETE FROM label_events WHERE import = ?', key);
    // The highest keys are used again once free, and a new label must not pass for an earlier one.
    db.run(
      `UPDATE gold_origins
       SET last_event = min(last_event, (SELECT coalesce(max(key), 0) FROM label_events))`,
    );
    narrowingScales(db, key, () => db.run('DELETE FROM verdicts WHERE import = ?', key));
    for (const [item] of rated) rebuildLabelStates(db, item);

    const shared = owned - db.count('items WHERE import = ?', key);
    const before = db.count('items');
    // The index only marks a row as deleted, and would keep its words.
    if (db.get(`SELECT 1 FROM ${UNUSED_ITEMS}`, key)) emptyIndex(db);
    const families = db.all<RunFamily>(
      `SELECT DISTINCT base_run AS baseRun, suite FROM ${UNUSED_ITEMS} AND run IS NOT NULL`,
      key,
    );
    keepingPackedItems(db, () => db.run(`DELETE FROM ${UNUSED_ITEMS}`, key));
    for (const family of families) settleNames(db, family);
    const kept = db.count('items WHERE import = ?', key);
    db.run('UPDATE items SET import = NULL WHERE import = ?', key);
    dropAddedFields(db, key);
    db.run('DELETE FROM imports WHERE key = ?', key);
    dropUnusedImages(db);
    dropUnusedWeights(db);
    dropUnusedRubrics(db);
    dropInputsWithLostExamples(db);
    eraseUnusedInputs(db);
    eraseUnusedText(db);
    markForCompaction(db);
    return { removed: before - db.count('items'), kept, shared };
  });
}

/** A table's own rubric holds its file's name and its categories. The study's versions all stay. */
function dropUnusedRubrics(db: Connection): void {
  const rubrics = listRubrics(db);
  const isVersion = ({ id, follows }: RubricVersion) =>
    id === currentRubric(db).id ||
    follows !== undefined ||
    rubrics.some((other) => other.follows === id);
  const isCited = (id: string) =>
    ['label_events', 'verdicts', 'judge_versions'].some((table) =>
      db.get(`SELECT 1 FROM ${table} WHERE rubric = ?`, id),
    );
  // A label cites one rubric, though it may answer the questions of several.
  const isAnswered = ({ id }: Question) =>
    db.get(
      `SELECT 1 FROM label_events WHERE instr(content, :asked)
       UNION ALL SELECT 1 FROM verdicts WHERE instr(answers, :asked)`,
      { asked: `"question":${JSON.stringify(id)}` },
    );
  for (const rubric of rubrics) {
    if (isVersion(rubric) || isCited(rubric.id) || rubric.questions.some(isAnswered)) continue;
    dropRubric(db, rubric.id);
  }
}

/** A judge's input quotes its examples in full, so it would keep a removed transcript. */
function dropInputsWithLostExamples(db: Connection): void {
  const verdicts = db.tuples<[number]>(
    `SELECT verdicts.key FROM judge_versions CROSS JOIN verdicts USING (judge, version)
     WHERE encoded_input IS NOT NULL AND EXISTS (SELECT 1 FROM json_each(examples)
       WHERE NOT EXISTS (SELECT 1 FROM items WHERE items.id = value ->> 'item'))`,
  );
  for (const [key] of verdicts) dropInput(db, key);
}
