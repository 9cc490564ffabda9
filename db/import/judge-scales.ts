import type { JudgeScale } from '../../core/import/tables/import-questions.ts';
import { narrowedScale, onScale } from '../../core/import/tables/score-scale.ts';
import type { Verdict, VerdictAnswer } from '../../core/model/verdict.ts';
import { rewriteVerdicts } from '../integrity/checksums.ts';
import { parseStored } from '../integrity/stored-json.ts';
import { listQuestions } from '../rubrics/rubrics.ts';
import type { Connection } from '../sqlite/connection.ts';
import { readStoredReply } from '../text/verdict-texts.ts';

/**
 * For each judge and question, the scale of its latest scores. A scale with a threshold is listed
 * last.
 */
export function listJudgeScales(db: Connection): JudgeScale[] {
  return db
    .all<Omit<JudgeScale, 'scale'> & { json: string }>(
      `SELECT judge, version, answer.value ->> 'question' AS question,
              '[' || answer.value || ']' AS json, answer.value -> '$.scale.threshold' IS NOT NULL AS cut,
              max(verdicts.key)
       FROM verdicts INDEXED BY verdicts_by_item, json_each(answers) AS answer
       WHERE instr(answers, '"scale"') AND answer.value -> 'scale' IS NOT NULL
       GROUP BY judge, version, question, cut ORDER BY cut`,
    )
    .flatMap(({ judge, version, question, json }) =>
      parseStored('verdicts.answers', json).flatMap(({ scale }) =>
        scale ? { judge, version, question, scale } : [],
      ),
    );
}

/** Every imported answer of one judge version to one question. */
export function listImportedAnswers(
  db: Connection,
  { judge, version, question }: Omit<JudgeScale, 'scale'>,
): VerdictAnswer[] {
  return db
    .tuples<[string]>(
      'SELECT answers FROM verdicts WHERE judge = ? AND version = ? AND import IS NOT NULL',
      judge,
      version,
    )
    .flatMap(([answers]) => parseStored('verdicts.answers', answers))
    .filter((answer) => answer.question === question);
}

/** Runs `remove`, then narrows again any judge's scale that the removed verdicts had widened. */
export function narrowingScales<Result>(
  db: Connection,
  importKey: number,
  remove: () => Result,
): Result {
  const scored = listJudgeScales(db).filter(({ judge, version }) =>
    db.get(
      'SELECT 1 FROM verdicts WHERE judge = ? AND version = ? AND import = ?',
      judge,
      version,
      importKey,
    ),
  );
  const result = remove();
  for (const own of scored) {
    const question = listQuestions(db).find(({ id }) => id === own.question);
    const scale = narrowedScale(listImportedAnswers(db, own));
    if (!question || !scale) continue;
    rereadVerdicts(db, own, (answers) =>
      answers.map((answer) =>
        answer.question === question.id ? onScale(answer, null, scale, question) : answer,
      ),
    );
  }
  return result;
}

/** Rewrites the answers of a judge's imported verdicts, and returns how many verdicts changed. */
export function rereadVerdicts(
  db: Connection,
  { judge, version }: Pick<Verdict, 'judge' | 'version'>,
  reread: (answers: VerdictAnswer[], reply: string | null) => VerdictAnswer[],
): number {
  const rows = db.tuples<[number, string]>(
    'SELECT key, answers FROM verdicts WHERE judge = ? AND version = ? AND import IS NOT NULL',
    judge,
    version,
  );
  let changed = 0;
  for (const [key, stored] of rows) {
    const answers = parseStored('verdicts.answers', stored);
    const now = reread(answers, readStoredReply(db, key));
    if (now.every((answer, index) => answer === answers[index])) continue;
    rewriteVerdicts(db, ['key', key], 'answers', JSON.stringify(now));
    changed += 1;
  }
  return changed;
}
