import type { ImportedJudge, ImportedJudgeDetails } from '../../core/contract/judges.ts';
import { byVersion, type JudgeRef } from '../../core/judges/common.ts';
import type { Connection } from '../sqlite/connection.ts';
import { countVerdicts } from './judges.ts';

/** The judge versions that have verdicts and no definition, each judge's oldest version first. */
export function listImportedJudges(db: Connection): ImportedJudge[] {
  return db
    .all<ImportedJudge>(
      `SELECT judge, version, n AS verdicts FROM verdict_counts
       WHERE (judge, version) NOT IN (SELECT judge, version FROM judge_versions)`,
    )
    .sort((a, b) => a.judge.localeCompare(b.judge, 'en') || byVersion(a, b));
}

export function describeImportedJudge(db: Connection, ref: JudgeRef): ImportedJudgeDetails {
  const own = 'FROM verdicts WHERE judge = ? AND version = ?';
  const column = (sql: string) => db.tuples<[string]>(sql, ref.judge, ref.version).flat();
  return {
    ...countVerdicts(db, ref),
    imports: column(`SELECT name FROM imports WHERE key IN (SELECT import ${own}) ORDER BY key`),
    questions: column(
      `SELECT DISTINCT value ->> 'question' FROM (SELECT DISTINCT answers ${own}), json_each(answers)`,
    ),
  };
}
