import { endingOf } from '../../core/formats/index.ts';
import type { Connection } from '../connection.ts';

type Column = string | null;

/** What migrations call to work a new column out with the same code as an import uses. */
const FUNCTIONS: Record<string, (...columns: string[]) => Column> = {
  ending_of: (format, record, steps) => endingOf(format, JSON.parse(record), JSON.parse(steps)),
};

export function defineMigrationFunctions(db: Connection): void {
  for (const [name, work] of Object.entries(FUNCTIONS)) {
    db.define(name, (...columns) => {
      try {
        return work(...columns.map(String));
      } catch {
        // One damaged transcript must not keep the rest of a study from opening.
        return null;
      }
    });
  }
}
