import {
  type SettledAnswer,
  settleAnswers,
  type Verdict,
  type VerdictAnswer,
} from '../../core/model/verdict.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { memoize } from '../../core/util/memoize.ts';
import { among } from '../items/items.ts';
import { readMeanings } from '../rubrics/rubrics.ts';
import type { Connection } from '../sqlite/connection.ts';
import { checksumOf, contentId } from '../sqlite/hash.ts';
import { verdictFiler } from './verdict-meanings.ts';

export function storeVerdict(
  db: Connection,
  item: number,
  verdict: Verdict,
  origin: { rubric: string; importKey: number | null },
): void {
  const { judge, version, outcome, rationale, reply, input, answers, citedSteps, ...details } =
    verdict;
  const texts = [judge, version, outcome, rationale, reply, input];
  const parts = [answers, citedSteps, details].map((part) => JSON.stringify(part));
  db.run(
    `INSERT INTO verdicts (id, item, judge, version, outcome, rationale, reply, input,
                           answers, cited_steps, details, rubric, import, checksum)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    contentId(canonicalJson(verdict)),
    ...[item, ...texts, ...parts],
    origin.rubric,
    origin.importKey,
    checksumOf(...texts, ...parts),
  );
}

type VerdictRow = Omit<Verdict, 'answers' | 'citedSteps' | 'input'> &
  Record<'answers' | 'citedSteps' | 'details' | 'rubric', string>;

/** Without each judge's input, which is long and repeats the transcript. */
export function readVerdicts(db: Connection, item: number): Omit<Verdict, 'input'>[] {
  const file = verdictFiler(db);
  return db
    .all<VerdictRow>(
      `SELECT judge, version, outcome, answers, rationale, cited_steps AS citedSteps, reply, details,
              rubric
       FROM verdicts WHERE item = ? ORDER BY judge, version, key`,
      item,
    )
    .map(({ details, rubric, ...row }) => ({
      ...JSON.parse(details),
      ...row,
      answers: file(rubric, JSON.parse(row.answers)),
      citedSteps: JSON.parse(row.citedSteps),
    }));
}

/** What a judge's runs amount to, by item: on some of them, or on all. Equal lists are shared. */
export function listSettledAnswers(
  db: Connection,
  { judge, version }: Pick<Verdict, 'judge' | 'version'>,
  items?: number[],
): [item: number, answers: SettledAnswer[]][] {
  const file = verdictFiler(db);
  // The index holds all but the rubric, which is worth fetching only once it matters.
  const rubric = readMeanings(db).haveChanged ? 'rubric' : `''`;
  const rows = db.tuples<[number, string, string]>(
    `SELECT item, ${rubric}, answers FROM verdicts INDEXED BY verdicts_by_item
     WHERE judge = :judge AND version = :version AND ${among('item', items)} ORDER BY item`,
    { judge, version },
  );
  const alone = memoize((pinned: string) =>
    memoize((text: string) => settleAnswers(file(pinned, JSON.parse(text)))),
  );
  const settled: [number, SettledAnswer[]][] = [];
  let runs: VerdictAnswer[] = [];
  rows.forEach(([key, pinned, text], index) => {
    const isLast = rows[index + 1]?.[0] !== key;
    if (isLast && runs.length === 0) settled.push([key, alone(pinned)(text)]);
    else {
      runs.push(...file(pinned, JSON.parse(text)));
      if (!isLast) return;
      settled.push([key, settleAnswers(runs)]);
      runs = [];
    }
  });
  return settled;
}

export function answersByJudge(
  db: Connection,
  item: number,
  { judge, version }: Pick<Verdict, 'judge' | 'version'>,
): { key: number; answers: Verdict['answers'] }[] {
  return db
    .all<{ key: number; rubric: string; answers: string }>(
      'SELECT key, rubric, answers FROM verdicts WHERE item = ? AND judge = ? AND version = ?',
      ...[item, judge, version],
    )
    .map(({ key, rubric, answers }) => ({
      key,
      answers: verdictFiler(db)(rubric, JSON.parse(answers)),
    }));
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
    `SELECT judge, version, n AS verdicts,
            iif(version <> '' AND count(*) OVER (PARTITION BY judge) > 1,
                judge || '@' || version, judge) AS name
     FROM verdict_counts ORDER BY judge, version`,
  );
}
