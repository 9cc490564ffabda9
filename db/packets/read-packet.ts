import { isDamage } from '../integrity/check.ts';
import { requireOwnSchema, schemaFaults } from '../integrity/schema.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import type { Connection } from '../sqlite/connection.ts';
import { connect } from '../sqlite/open.ts';

/** Packets came with the second format. */
const FIRST_PACKET_FORMAT = 2;

export type Unreadable = 'newer' | 'older' | 'damaged';

/** Unlike quick_check, this compares each event with its index, and so finds a changed id. */
function isWhole(db: Connection): boolean {
  return db.pragma('integrity_check') === 'ok' && !db.get('SELECT 1 FROM pragma_foreign_key_check');
}

/** Reads a study file that someone sent, without upgrading it or otherwise writing to it. */
export function peekAt<Found extends object>(
  path: string,
  read: (db: Connection) => Found,
  { verify = true } = {},
): Found | Unreadable {
  const db = connect(path);
  try {
    const format = Number(db.pragma('user_version'));
    if (format > MIGRATIONS.length) return 'newer';
    if (format < FIRST_PACKET_FORMAT) return 'older';
    const migrations = MIGRATIONS.slice(0, format);
    if (verify) requireOwnSchema(db, migrations);
    else if (schemaFaults(db, migrations).length > 0) return 'damaged';
    return !verify || isWhole(db) ? db.read(() => read(db)) : 'damaged';
  } catch (error) {
    if (isDamage(error)) return 'damaged';
    throw error;
  } finally {
    db.close();
  }
}
