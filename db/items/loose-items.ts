import type { Metadata } from '../../core/model/trajectory.ts';
import { carryWeight } from '../import/imported-sample.ts';
import { claim } from '../import/imports.ts';
import type { Connection } from '../sqlite/connection.ts';
import { type ItemName, spellingsOf } from './item-names.ts';
import { findItem, type ItemRef, REF, RUN_OF_ITEM, sortKey } from './items.ts';

/** A table's other columns may hold scores, so they count as revealing. */
export function storeLooseItem(
  db: Connection,
  entry: ItemName & { task?: string; metadata?: Metadata },
  importKey: number | null,
): ItemRef {
  const { full: id } = spellingsOf(entry);
  const key = db.run(
    `INSERT INTO items (id, suite, task, trial, sort_key, request, metadata, revealing, import)
     VALUES (?, '', ?, '', ?, '', '{}', ?, ?)`,
    id,
    entry.task ?? null,
    sortKey(id),
    JSON.stringify(entry.metadata ?? {}),
    importKey,
  );
  return { key, id, stepCount: null };
}

/** If the study lacks the trajectory, an item with no transcript, which a later import joins to it. */
export function itemToHold(db: Connection, id: string): ItemRef {
  return findItem(db, id) ?? storeLooseItem(db, { item: id }, null);
}

/** Items of one name under several runs are attempts at one task, unless the table names theirs. */
export function fileUnderRun(db: Connection, loose: ItemRef, name: ItemName): void {
  db.run(
    `UPDATE items SET logged_id = :bare, task = coalesce(task, :bare),
                      revealing = json_set(revealing, '$.run', :run)
     WHERE key = :key`,
    { bare: spellingsOf(name).bare, run: name.run ?? null, key: loose.key },
  );
}

export function listLooseItems(db: Connection): (ItemRef & ItemName)[] {
  return db.all(
    `SELECT ${REF}, coalesce(logged_id, id) AS item, ${RUN_OF_ITEM} AS run FROM items
     WHERE items.run IS NULL`,
  );
}

const WORK_ON_ITEMS = [
  'label_events',
  'verdicts',
  'drafts',
  'exposures',
  'tags',
  'reopenings',
  'error_causes',
];

/** One imported label can be on both items under one id. The loose one's copy stays, for both. */
function claimTwins(db: Connection, loose: ItemRef, owner: ItemRef): void {
  const twins = db.all<{ kept: number; twin: number; importKey: number }>(
    `SELECT kept.key AS kept, twin.key AS twin, twin.import AS importKey
     FROM label_events AS kept JOIN label_events AS twin USING (rater, id)
     WHERE kept.item = ? AND twin.item = ? AND twin.import IS NOT NULL`,
    loose.key,
    owner.key,
  );
  for (const { kept, twin, importKey } of twins) {
    claim(db, 'label_events', kept, importKey);
    db.run(
      `UPDATE OR REPLACE import_claims SET row_key = ?
       WHERE table_name = 'label_events' AND row_key = ?`,
      kept,
      twin,
    );
  }
}

/** Hands a loose item's ratings to the item that it names, whose label states need rebuilding. */
export function absorbLooseItem(db: Connection, loose: ItemRef, owner: ItemRef): void {
  if (owner.stepCount === null) {
    db.run(
      `UPDATE items SET revealing = json_patch(loose.revealing, items.revealing),
                        task = iif(items.task = items.logged_id, coalesce(loose.task, items.task), items.task)
       FROM items AS loose WHERE loose.key = ? AND items.key = ?`,
      loose.key,
      owner.key,
    );
  }
  claimTwins(db, loose, owner);
  carryWeight(db, loose, owner);
  for (const table of WORK_ON_ITEMS) {
    db.run(`UPDATE OR REPLACE ${table} SET item = ? WHERE item = ?`, owner.key, loose.key);
  }
  db.run('DELETE FROM label_states WHERE item = ?', loose.key);
  db.run(`DELETE FROM import_claims WHERE table_name = 'items' AND row_key = ?`, loose.key);
  db.run('DELETE FROM items WHERE key = ?', loose.key);
}
