import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { ConcordError } from '../core/errors.ts';
import { STUDY_EXTENSION } from '../core/study.ts';
import { Connection } from './connection.ts';
import { MIGRATIONS } from './migrations/index.ts';

/** "Cncd", kept in the file's header where SQLite reserves room for it. */
const APPLICATION_ID = 0x436e6364;
const APPLICATION_ID_OFFSET = 68;
const SQLITE_MAGIC = 'SQLite format 3\0';

/** Reads the header without SQLite, which may write to a file merely by opening it. */
export function isStudyFile(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const header = Buffer.alloc(100);
  const file = openSync(path, 'r');
  try {
    readSync(file, header);
  } finally {
    closeSync(file);
  }
  return (
    header.toString('latin1', 0, SQLITE_MAGIC.length) === SQLITE_MAGIC &&
    header.readUInt32BE(APPLICATION_ID_OFFSET) === APPLICATION_ID
  );
}

function makeDurable(db: Connection): void {
  db.pragma('journal_mode = WAL');
  // WAL's default of NORMAL can lose an acknowledged label in a power cut.
  db.pragma('synchronous = FULL');
  db.pragma('fullfsync = ON');
  db.pragma('foreign_keys = ON');
}

function formatVersion(db: Connection): number {
  return Number(db.pragma('user_version'));
}

function applyMigration(db: Connection, migration: string, version: number): void {
  db.write(() => {
    // Another process may have got here first.
    if (formatVersion(db) >= version) return;
    db.script(migration);
    db.pragma(`user_version = ${version}`);
  });
}

export function createStudyFile(
  path: string,
  { name = basename(path, STUDY_EXTENSION), synthetic = false } = {},
): Connection {
  closeSync(openSync(path, 'wx'));
  const db = new Connection(path);
  // Before WAL is on, so that the mark is in the file itself from its first commit.
  db.write(() => {
    db.pragma(`application_id = ${APPLICATION_ID}`);
    for (const [index, migration] of MIGRATIONS.entries()) applyMigration(db, migration, index + 1);
    db.run(
      `INSERT INTO study (one_row, id, name, mode, synthetic) VALUES (1, ?, ?, 'blind-then-reveal', ?)`,
      randomUUID(),
      name,
      Number(synthetic),
    );
  });
  makeDurable(db);
  return db;
}

export async function openStudyFile(path: string, migrations = MIGRATIONS): Promise<Connection> {
  if (!existsSync(path)) throw new ConcordError('not-found', `There is no study at ${path}.`);
  if (!isStudyFile(path)) {
    throw new ConcordError('not-a-study', `${path} is not a Concord study. It was left untouched.`);
  }
  const db = new Connection(path, { fileMustExist: true });
  try {
    const found = formatVersion(db);
    if (found > migrations.length) {
      throw new ConcordError(
        'newer-format',
        `${path} has format ${found}, and this Concord reads up to ${migrations.length}. It was left untouched; update Concord to open it.`,
      );
    }
    makeDurable(db);
    for (const [version, migration] of migrations.entries()) {
      if (version < found) continue;
      await db.backUpTo(`${path}.format-${version}.backup`);
      applyMigration(db, migration, version + 1);
    }
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** A second view of a study that is already open, for long reads off the service's connection. */
export function openReader(path: string): Connection {
  return new Connection(path, { readonly: true, fileMustExist: true });
}
