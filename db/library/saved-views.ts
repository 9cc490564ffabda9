import type { LibrarySettings } from '../../core/contract/library.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { parseStored, whyUnreadable } from '../integrity/stored-json.ts';
import type { Connection } from '../sqlite/connection.ts';

/** A study can come from anyone, so a view whose settings make no sense is left out. */
export function listViews(db: Connection): { name: string; settings: LibrarySettings }[] {
  return db
    .tuples<[string, string]>('SELECT name, settings FROM saved_views ORDER BY name COLLATE NOCASE')
    .filter(([, json]) => whyUnreadable('saved_views.settings', json) === null)
    .map(([name, json]) => ({ name, settings: parseStored('saved_views.settings', json) }));
}

/** Null removes the view. What it replaces is kept until the next change of a view. */
export function saveView(db: Connection, name: string, settings: LibrarySettings | null): void {
  db.write(() => {
    db.run('DELETE FROM replaced_view');
    db.run('INSERT INTO replaced_view SELECT * FROM saved_views WHERE name = ?', name);
    db.run('DELETE FROM saved_views WHERE name = ?', name);
    if (settings) db.run('INSERT INTO saved_views VALUES (?, ?)', name, JSON.stringify(settings));
  });
}

export function restoreView(db: Connection, name: string): void {
  db.write(() => {
    if (db.count('replaced_view WHERE name = ?', name) === 0) {
      throw new ConcordError(
        'not-found',
        `“${name}” cannot be brought back, since a view has been changed after it.`,
      );
    }
    db.run('INSERT OR REPLACE INTO saved_views SELECT * FROM replaced_view');
    db.run('DELETE FROM replaced_view');
  });
}
