/** What importing a trajectory again does: it mends damage, and adds any fields that are new. */
import { DAMAGED, sealPart } from '../integrity/checksums.ts';
import { isTranscriptIntact } from '../integrity/damage.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { Connection } from '../sqlite/connection.ts';
import { checksumOf } from '../sqlite/hash.ts';
import { withRollback } from '../sqlite/rollback.ts';
import { writeTranscript } from '../text/transcripts.ts';
import { canRebuildInputs } from '../text/verdict-texts.ts';
import type { ItemRef } from './items.ts';
import type { TrajectoryRow } from './trajectory-row.ts';

type Fields = Pick<TrajectoryRow, 'metadata' | 'revealing'>;

const namesIn = ({ metadata, revealing }: Fields) =>
  [metadata, revealing].flatMap((fields) => Object.keys(parseStored('items.metadata', fields)));

const checksumOfFields = ({ metadata, revealing }: Fields) => checksumOf(metadata, revealing);

/** `added` is a JSON list of the names that came with later imports. */
function readFields(db: Connection, item: number) {
  const row = db.get<Fields & { checksum: number; added: string }>(
    `SELECT metadata, revealing, fields AS checksum,
            (SELECT json_group_array(name) FROM added_fields WHERE item = key) AS added
     FROM items JOIN checksums ON item = key WHERE key = ?`,
    item,
  );
  return row && { ...row, isIntact: checksumOfFields(row) === row.checksum };
}

export function takeSecondCopy(
  db: Connection,
  { key }: ItemRef,
  row: TrajectoryRow,
  importKey: number,
): void {
  if (!isTranscriptIntact(db, key)) mendTranscript(db, key, row);
  const stored = readFields(db, key);
  if (!stored) return;
  if (!stored.isIntact) {
    // A copy with other fields cannot show what the damaged ones were.
    if ([checksumOfFields(row), DAMAGED].includes(stored.checksum)) mendFields(db, key, row);
    return;
  }
  const isSame = stored.metadata === row.metadata && stored.revealing === row.revealing;
  if (isSame && stored.added === '[]') return;

  const added: string[] = JSON.parse(stored.added);
  const original = new Set(namesIn(stored).filter((name) => !added.includes(name)));
  for (const name of namesIn(row).filter((name) => !original.has(name))) {
    db.run('INSERT OR IGNORE INTO added_fields VALUES (?, ?, ?)', key, name, importKey);
  }
  db.run(
    `UPDATE items SET metadata = json_patch(?, metadata), revealing = json_patch(?, revealing)
     WHERE key = ?`,
    ...[row.metadata, row.revealing, key],
  );
  sealPart(db, key, 'fields');
}

function mendFields(db: Connection, key: number, { metadata, revealing }: Fields): void {
  db.run('UPDATE items SET (metadata, revealing) = (?, ?) WHERE key = ?', metadata, revealing, key);
  sealPart(db, key, 'fields');
}

function mendTranscript(db: Connection, key: number, row: TrajectoryRow): void {
  // A copy with other tool descriptions has the same id, but is not what the judges were given.
  const fitsVerdicts = withRollback(db, () => {
    writeTranscript(db, key, row.transcript);
    return canRebuildInputs(db, key);
  });
  if (!fitsVerdicts) return;
  writeTranscript(db, key, row.transcript);
  db.run(
    'UPDATE items SET (task, trial, step_count, request, tools) = (?, ?, ?, ?, ?) WHERE key = ?',
    ...[row.task, row.trial, row.stepCount, row.request, row.tools, key],
  );
  sealPart(db, key, 'transcript');
}

/** For an import that is being removed. A field that another import also added stays. */
export function dropAddedFields(db: Connection, importKey: number, items: number[]): void {
  const isDropped = 'import = :importKey AND item IN (SELECT value FROM json_each(:items))';
  const chosen = { importKey, items: JSON.stringify(items) };
  const added = db.tuples<[number, string]>(
    `SELECT item, json_group_object(name, NULL) FROM added_fields AS own WHERE ${isDropped}
     AND NOT EXISTS (SELECT 1 FROM added_fields WHERE item = own.item AND name = own.name AND import <> own.import)
     GROUP BY item`,
    chosen,
  );
  for (const [key, nulls] of added) {
    const wasIntact = readFields(db, key)?.isIntact;
    db.run(
      `UPDATE items SET metadata = json_patch(metadata, :nulls), revealing = json_patch(revealing, :nulls)
       WHERE key = :key`,
      { nulls, key },
    );
    if (wasIntact) sealPart(db, key, 'fields');
  }
  db.run(`DELETE FROM added_fields WHERE ${isDropped}`, chosen);
}
