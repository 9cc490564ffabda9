import type { Connection } from './connection.ts';

/** Does the work and takes it back, so that a preview cannot differ from the real thing. */
export function withRollback<Result>(db: Connection, work: () => Result): Result {
  return db.write(() => {
    // Nothing is really deleted, so nothing needs overwriting.
    db.script('SAVEPOINT rehearsal; PRAGMA secure_delete = OFF');
    try {
      return work();
    } finally {
      db.script('ROLLBACK TO rehearsal; RELEASE rehearsal; PRAGMA secure_delete = ON');
    }
  });
}
