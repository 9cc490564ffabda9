import type { Connection } from './connection.ts';

/** Does the work and takes it back, so that a preview cannot differ from the real thing. */
export function rehearse<Result>(db: Connection, work: () => Result): Result {
  return db.write(() => {
    db.script('SAVEPOINT rehearsal');
    try {
      return work();
    } finally {
      db.script('ROLLBACK TO rehearsal; RELEASE rehearsal');
    }
  });
}
