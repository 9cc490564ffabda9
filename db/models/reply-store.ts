import { Connection } from '../sqlite/connection.ts';

/** The cache's own SQLite file, which several processes may share. It is no part of any study. */
export class ReplyStore {
  private readonly db: Connection;
  private readonly mostPages: number;

  constructor(path: string, mostBytes: number) {
    // The service's thread waits for the lock, and a reply that is not cached costs little.
    this.db = new Connection(path, { timeout: 20 });
    this.db.script(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS replies (id BLOB NOT NULL UNIQUE, sealed BLOB NOT NULL) STRICT`);
    this.mostPages = mostBytes / Number(this.db.pragma('page_size'));
  }

  get(id: Uint8Array): Uint8Array | undefined {
    return this.db.get<{ sealed: Uint8Array }>('SELECT sealed FROM replies WHERE id = ?', id)
      ?.sealed;
  }

  /** Once the file is full, the oldest replies make room. */
  set(id: Uint8Array, sealed: Uint8Array): void {
    this.db.run('INSERT OR REPLACE INTO replies VALUES (?, ?)', id, sealed);
    const used = this.db.get<{ pages: number }>(
      'SELECT page_count - freelist_count AS pages FROM pragma_page_count, pragma_freelist_count',
    );
    if (used && used.pages > this.mostPages) {
      this.db.run(
        'DELETE FROM replies WHERE rowid IN (SELECT rowid FROM replies ORDER BY rowid LIMIT 8)',
      );
    }
  }

  delete(id: Uint8Array): void {
    this.db.run('DELETE FROM replies WHERE id = ?', id);
  }

  close(): void {
    this.db.close();
  }
}
