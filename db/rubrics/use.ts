import { IS_COUNTED } from '../labels/labels.ts';
import { countPacketsOut } from '../packets/transfers.ts';
import type { Connection } from '../sqlite/connection.ts';

/** The tables that hold answers, each with the column and JSON path of its list of answers. */
const ANSWERS = [
  ['label_events', `content, '$.answers'`],
  ['verdicts', 'answers'],
  ['drafts', `content, '$.answers'`],
  ['gold', `content, '$.answers'`],
] as const;

/**
 * A packet or a saved judge counts too, since either may still bring answers to the present rubric.
 */
export function hasLabelingBegun(db: Connection): boolean {
  const hasRows = (table: string) => db.get(`SELECT 1 FROM ${table} LIMIT 1`) !== undefined;
  return (
    countPacketsOut(db) > 0 ||
    hasRows('judge_versions') ||
    ANSWERS.some(([table]) => hasRows(table))
  );
}

export function mayHaveAnswers(db: Connection, question: string): boolean {
  const mentions = (table: string, list: string, id: string) =>
    db.get(
      `SELECT 1 FROM ${table}, json_each(${list}) AS each WHERE ${id} = ? LIMIT 1`,
      question,
    ) !== undefined;
  return (
    countPacketsOut(db) > 0 ||
    mentions('judge_versions', `definition, '$.questions'`, 'each.value') ||
    ANSWERS.some(([table, list]) => mentions(table, list, `each.value ->> 'question'`))
  );
}

/** By question, how many raters' and adjudicators' labels answer it. */
export function countAnswers(db: Connection): Map<string, number> {
  return new Map(
    db.tuples<[string, number]>(
      `SELECT question, sum(n) FROM (
         SELECT DISTINCT ratings, n, rating.value ->> 'question' AS question
         FROM (SELECT ratings, count(*) AS n FROM label_states WHERE ${IS_COUNTED} GROUP BY ratings),
              json_each(ratings) AS rating)
       GROUP BY question`,
    ),
  );
}

/** Counts the labels that a change of rubric has made out of date. */
export function countWaiting(db: Connection) {
  const waiting = `label_states WHERE outdated AND role = 'rating'`;
  return {
    raters: db.all<{ name: string; labels: number }>(
      `SELECT rater AS name, count(*) AS labels FROM ${waiting} GROUP BY rater ORDER BY rater`,
    ),
    notBlind: db.count(`${waiting} AND (item, rater) IN (SELECT item, rater FROM exposures)`),
    adjudications: db.count(`label_states WHERE outdated AND role = 'adjudication'`),
  };
}

/**
 * Restarts the queue for raters with outdated labels, who would otherwise reach those labels last.
 */
export function rewindPositions(db: Connection): void {
  db.run(
    'UPDATE queue_positions SET cursor = 0 WHERE rater IN (SELECT rater FROM label_states WHERE outdated)',
  );
}

export function countGoldAnswering(db: Connection, questions: string[]): number {
  return db.count(
    `gold WHERE EXISTS (SELECT 1 FROM json_each(content, '$.answers') AS answer
       WHERE answer.value ->> 'question' IN (SELECT value FROM json_each(?)))`,
    JSON.stringify(questions),
  );
}

export function listJudgesAnswering(db: Connection, questions: string[]): string[] {
  if (questions.length === 0) return [];
  return db
    .tuples<[string]>(
      `SELECT DISTINCT judge FROM (SELECT DISTINCT judge, answers FROM verdicts), json_each(answers)
       WHERE value ->> 'question' IN (SELECT value FROM json_each(?)) ORDER BY judge`,
      JSON.stringify(questions),
    )
    .flat();
}

export function isGold(db: Connection, item: number): boolean {
  return db.count('gold WHERE item = ?', item) > 0;
}

/** By rubric version, how many labels were made under it. A label edited under two is in both. */
export function countLabelsByRubric(db: Connection): Map<string, number> {
  return new Map(
    db.tuples<[string, number]>(
      `SELECT rubric, count(*) FROM (SELECT DISTINCT rubric, item, rater, role FROM label_events
                                     WHERE action = 'label' AND ${IS_COUNTED})
       GROUP BY rubric`,
    ),
  );
}
