import { canonicalJson } from '../core/json.ts';
import type { Verdict } from '../core/verdict.ts';
import type { Connection } from './connection.ts';
import { contentId } from './hash.ts';

export function storeVerdict(
  db: Connection,
  item: number,
  verdict: Verdict,
  origin: { rubric: string; importKey: number | null },
): void {
  const { judge, version, outcome, rationale, reply, input, answers, citedSteps, ...details } =
    verdict;
  db.run(
    `INSERT INTO verdicts (id, item, judge, version, outcome, rationale, reply, input,
                           answers, cited_steps, details, rubric, import)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    contentId(canonicalJson(verdict)),
    ...[item, judge, version, outcome, rationale, reply, input],
    ...[answers, citedSteps, details].map((part) => JSON.stringify(part)),
    origin.rubric,
    origin.importKey,
  );
}

type VerdictRow = Omit<Verdict, 'answers' | 'citedSteps' | 'input'> &
  Record<'answers' | 'citedSteps' | 'details', string>;

/** Without each judge's input, which is long and repeats the transcript. */
export function readVerdicts(db: Connection, item: number): Omit<Verdict, 'input'>[] {
  return db
    .all<VerdictRow>(
      `SELECT judge, version, outcome, answers, rationale, cited_steps AS citedSteps, reply, details
       FROM verdicts WHERE item = ? ORDER BY judge, version, key`,
      item,
    )
    .map(({ details, ...row }) => ({
      ...JSON.parse(details),
      ...row,
      answers: JSON.parse(row.answers),
      citedSteps: JSON.parse(row.citedSteps),
    }));
}

export function answersByJudge(
  db: Connection,
  item: number,
  { judge, version }: Pick<Verdict, 'judge' | 'version'>,
): { key: number; answers: Verdict['answers'] }[] {
  return db
    .all<{ key: number; answers: string }>(
      'SELECT key, answers FROM verdicts WHERE item = ? AND judge = ? AND version = ?',
      item,
      judge,
      version,
    )
    .map(({ key, answers }) => ({ key, answers: JSON.parse(answers) }));
}

export interface JudgeVersion {
  judge: string;
  version: string;
  /** Carries the version only where the study has several of this judge. */
  name: string;
  verdicts: number;
}

export function listJudges(db: Connection): JudgeVersion[] {
  return db.all<JudgeVersion>(
    `SELECT judge, version, count(*) AS verdicts,
            iif(version <> '' AND count(*) OVER (PARTITION BY judge) > 1,
                judge || '@' || version, judge) AS name
     FROM verdicts GROUP BY judge, version`,
  );
}
