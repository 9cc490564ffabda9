import { conditionIn, differences, nameRun } from '../../core/condition.ts';
import { endingOf } from '../../core/formats/index.ts';
import { canonicalJson } from '../../core/json.ts';
import type { Connection } from '../connection.ts';
import { contentId } from '../hash.ts';
import { idUnder } from '../runs.ts';

type Column = string | null;

/** What migrations call to work a new column out with the same code as an import uses. */
const FUNCTIONS: Record<string, (...columns: string[]) => Column> = {
  ending_of: (format, record, steps) => endingOf(format, JSON.parse(record), JSON.parse(steps)),
  // Inspect's fields describe the sample. Its condition is in the log's header, which was not stored.
  condition_in: (format, metadata, revealing) =>
    format === 'Inspect'
      ? '{}'
      : canonicalJson(
          conditionIn({ metadata: JSON.parse(metadata), revealing: JSON.parse(revealing) }),
        ),
  differences: (conditions) => JSON.stringify(differences(JSON.parse(conditions))),
  id_under: idUnder,
  name_run(baseRun, condition, metadata, differing) {
    const run = { baseRun, condition: JSON.parse(condition), metadata: JSON.parse(metadata) };
    return JSON.stringify(nameRun(run, JSON.parse(differing), contentId));
  },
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
