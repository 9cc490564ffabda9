/** What another copy of a stored trajectory can still do for it. */
import { sealFields, sealTrajectory } from './checksums.ts';
import type { Connection } from './connection.ts';
import { isTranscriptIntact } from './damage.ts';
import type { ItemRef, TrajectoryRow } from './items.ts';

const namesIn = ({ metadata, revealing }: Pick<TrajectoryRow, 'metadata' | 'revealing'>) =>
  [metadata, revealing].flatMap((fields) => Object.keys(JSON.parse(fields)));

/** Puts the copy in place of whatever has been damaged, and adds the fields that only it has. */
export function takeSecondCopy(
  db: Connection,
  { key }: ItemRef,
  row: TrajectoryRow,
  importKey: number,
): void {
  if (!isTranscriptIntact(db, key)) mendTranscript(db, key, row);
  const stored = db.get<Pick<TrajectoryRow, 'metadata' | 'revealing'>>(
    'SELECT metadata, revealing FROM items WHERE key = ?',
    key,
  );
  const known = new Set(stored && namesIn(stored));
  for (const name of namesIn(row)) {
    const isOwn =
      known.has(name) &&
      !db.get('SELECT 1 FROM added_fields WHERE item = ? AND name = ?', key, name);
    if (!isOwn) db.run('INSERT OR IGNORE INTO added_fields VALUES (?, ?, ?)', key, name, importKey);
  }
  db.run(
    `UPDATE items SET metadata = json_patch(?, metadata), revealing = json_patch(?, revealing)
     WHERE key = ?`,
    ...[row.metadata, row.revealing, key],
  );
  sealFields(db, key);
}

function mendTranscript(db: Connection, key: number, row: TrajectoryRow): void {
  db.run(
    'INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[key, row.format, row.place, row.neutralFields, row.context, row.steps, row.record],
  );
  db.run(
    'UPDATE items SET (task, trial, step_count, request, tools) = (?, ?, ?, ?, ?) WHERE key = ?',
    ...[row.task, row.trial, row.stepCount, row.request, row.tools, key],
  );
  sealTrajectory(db, key);
}

/** For an import that is being removed. A field that another import also added stays. */
export function dropAddedFields(db: Connection, importKey: number): void {
  const added = db.tuples<[number, string]>(
    `SELECT item, json_group_object(name, NULL) FROM added_fields AS own WHERE import = ?
     AND NOT EXISTS (SELECT 1 FROM added_fields WHERE item = own.item AND name = own.name AND import <> own.import)
     GROUP BY item`,
    importKey,
  );
  for (const [key, nulls] of added) {
    db.run(
      `UPDATE items SET metadata = json_patch(metadata, :nulls), revealing = json_patch(revealing, :nulls)
       WHERE key = :key`,
      { nulls, key },
    );
    sealFields(db, key);
  }
}
