/** Imports, merges and removals that have begun and not ended, which a crash or a full disk can leave. */
import { ConcordError } from '../../core/util/errors.ts';
import { listNames } from '../../core/util/plural.ts';
import { listIncompleteImports } from '../import/incomplete.ts';
import type { Connection } from '../sqlite/connection.ts';

const PARTLY_REMOVED =
  'An import is only partly removed, so reports, exports, plans and packets are on hold. Unless the removal is still running, remove it again or reopen the study.';

const PARTLY_IMPORTED =
  'An import is incomplete, so every figure covers only part of its files. Unless it is still running, import the same files again, or remove it under Study → Overview.';

/** The note goes when the import does. */
export function beginRemoval(db: Connection, key: number): void {
  db.run('INSERT INTO unfinished_removals VALUES (?) ON CONFLICT DO NOTHING', key);
}

export function listUnfinishedRemovals(db: Connection): number[] {
  return db.tuples<[number]>('SELECT import FROM unfinished_removals').flat();
}

/** What is left of a half-removed import would pass for a whole run. */
export function requireNoRemoval(db: Connection): void {
  if (db.count('unfinished_removals') > 0) throw new ConcordError('busy', PARTLY_REMOVED);
}

/** `last` is the event that the merge will add last, so that only a file which has it ends this. */
export function beginMerge(db: Connection, rater: string, last: { item: string; id: string }) {
  db.run(
    'INSERT INTO unfinished_merges VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    ...[rater, last.item, last.id],
  );
}

export function endMerges(db: Connection): void {
  db.run(
    `DELETE FROM unfinished_merges AS merge WHERE EXISTS (
       SELECT 1 FROM items JOIN label_events AS event ON event.item = items.key
       WHERE items.id = merge.item AND event.rater = merge.rater AND event.id = merge.event)`,
  );
}

function describeMerges(db: Connection): string | null {
  const raters = db.tuples<[string]>('SELECT DISTINCT rater FROM unfinished_merges').flat();
  if (raters.length === 0) return null;
  return `The labels that ${listNames(raters)} sent back are only partly merged, so every figure leaves some out. Unless the merge is still running, merge the same files again.`;
}

/** Null if the study is whole. */
export function describeUnfinished(db: Connection): string | null {
  if (db.count('unfinished_removals') > 0) return PARTLY_REMOVED;
  const warnings = [listIncompleteImports(db).length > 0 && PARTLY_IMPORTED, describeMerges(db)];
  return warnings.filter(Boolean).join(' ') || null;
}
