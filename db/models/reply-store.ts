import { Connection } from '../sqlite/connection.ts';

const MEASURED_EVERY = 16;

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
    const row = this.db.run('INSERT OR REPLACE INTO replies VALUES (?, ?)', id, sealed);
    if (row % MEASURED_EVERY !== 0) return;
    const usedPages = () =>
      Number(this.db.pragma('page_count')) - Number(this.db.pragma('freelist_count'));
    while (usedPages() > this.mostPages) {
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
