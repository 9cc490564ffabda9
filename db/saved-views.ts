import type { LibrarySettings } from '../core/contract/library.ts';
import type { Connection } from './connection.ts';

export function listViews(db: Connection): { name: string; settings: LibrarySettings }[] {
  return db
    .tuples<[string, string]>('SELECT name, settings FROM saved_views ORDER BY name COLLATE NOCASE')
    .map(([name, settings]) => ({ name, settings: JSON.parse(settings) }));
}

/** Null removes the view. */
export function saveView(db: Connection, name: string, settings: LibrarySettings | null): void {
  if (settings === null) db.run('DELETE FROM saved_views WHERE name = ?', name);
  else db.run('INSERT OR REPLACE INTO saved_views VALUES (?, ?)', name, JSON.stringify(settings));
}
