import { type Bindings, Connection } from './connection.ts';

/**
 * A read-only view of an open study as of its first query after `begin`, while labeling goes on.
 * It takes no write lock.
 *
 * A packet has no write-ahead log, so there an open transaction would keep every label from being
 * committed. In a packet, each query sees the file as it is then.
 */
export class Snapshot extends Connection {
  private beforeQuery = () => {};

  constructor(path: string) {
    super(path, { readonly: true, fileMustExist: true });
    // A table that `shadow` has copied still names others, which were not copied.
    this.pragma('foreign_keys = OFF');
  }

  /** `beforeQuery` may throw, to stop whatever is reading. */
  begin(beforeQuery = () => {}): void {
    this.beforeQuery = beforeQuery;
    if (this.pragma('journal_mode') === 'wal') this.script('BEGIN');
  }

  /** After this it holds no lock, and can begin again. */
  end(): void {
    if (this.inTransaction) this.script('ROLLBACK');
  }

  /** Hides these tables behind temporary copies, so that a preview can change those in private. */
  shadow(tables: string[]): void {
    for (const table of tables) {
      const { sql = '' } =
        this.get<{ sql: string }>('SELECT sql FROM main.sqlite_schema WHERE name = ?', table) ?? {};
      this.script(sql.replace('CREATE TABLE', 'CREATE TEMP TABLE'));
      this.script(`INSERT INTO temp.${table} SELECT * FROM main.${table}`);
    }
  }

  override get<Row>(sql: string, ...bindings: Bindings): Row | undefined {
    this.beforeQuery();
    return super.get(sql, ...bindings);
  }

  override all<Row>(sql: string, ...bindings: Bindings): Row[] {
    this.beforeQuery();
    return super.all(sql, ...bindings);
  }

  override tuples<Row extends unknown[]>(sql: string, ...bindings: Bindings): Row[] {
    this.beforeQuery();
    return super.tuples(sql, ...bindings);
  }
}
