import { ConcordError } from '../core/errors.ts';
import type { JudgeRef } from '../core/judges/common.ts';
import type { Part, SplitSummary } from '../core/judges/split.ts';
import type { Connection } from './connection.ts';
import { contentId } from './hash.ts';

/** The SQL for the task that an item is an attempt at. */
export const TASK = `suite || '/' || task`;

const HAS_VERDICTS = `EXISTS (SELECT 1 FROM verdicts
  WHERE verdicts.judge = judge_versions.judge AND verdicts.version = judge_versions.version)`;

/** A task's part follows from its name alone, so later imports never move one. */
export function readSplit(db: Connection): ((task: string) => Part) | null {
  const split = db.get<{ seed: number; share: number }>(
    'SELECT seed, test_share AS share FROM judge_split',
  );
  if (!split) return null;
  return (task) => {
    const draw = Number.parseInt(contentId(`${split.seed}:${task}`).slice(0, 8), 16) / 2 ** 32;
    return draw < split.share ? 'test' : 'development';
  };
}

/** Versions that have already run were measured on every task, so each counts as opened. */
export function storeSplit(db: Connection, testShare: number, seed: number): void {
  db.write(() => {
    if (readSplit(db)) throw new ConcordError('invalid-request', 'This study is already split.');
    db.run('INSERT INTO judge_split VALUES (1, ?, ?)', seed, testShare);
    db.run(
      `INSERT INTO test_openings SELECT judge, version, ? FROM judge_versions WHERE ${HAS_VERDICTS}`,
      new Date().toISOString(),
    );
  });
}

export function recordOpening(db: Connection, { judge, version }: JudgeRef): void {
  if (!readSplit(db)) throw new ConcordError('invalid-request', 'This study has no test split.');
  db.run(
    'INSERT INTO test_openings VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    ...[judge, version, new Date().toISOString()],
  );
}

/** Only a judge that was written here is ever covered, since only it can be tuned here. */
export function isCovered(db: Connection, { judge, version }: JudgeRef): boolean {
  const where = 'WHERE judge = ? AND version = ?';
  return (
    db.count(`judge_split, judge_versions ${where}`, judge, version) > 0 &&
    db.count(`test_openings ${where}`, judge, version) === 0
  );
}

export function summarizeSplit(db: Connection): SplitSummary | null {
  const partOf = readSplit(db);
  if (!partOf) return null;
  const counts = { development: 0, test: 0 };
  const tasks = db.tuples<[string, number]>(
    `SELECT ${TASK}, count(*) FROM items WHERE step_count IS NOT NULL GROUP BY 1`,
  );
  for (const [task, count] of tasks) counts[partOf(task)] += count;
  return {
    ...counts,
    openings: db.all(
      'SELECT judge, version, opened_at AS openedAt FROM test_openings ORDER BY rowid',
    ),
    covered: db
      .all<JudgeRef>(`SELECT judge, version FROM judge_versions WHERE ${HAS_VERDICTS} ORDER BY key`)
      .filter((ref) => isCovered(db, ref)),
  };
}
