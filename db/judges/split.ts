import type { JudgeRef } from '../../core/judges/common.ts';
import type { SplitPart, SplitSummary } from '../../core/judges/split.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { memoize } from '../../core/util/memoize.ts';
import type { Connection } from '../sqlite/connection.ts';
import {
  groupTasks,
  partByName,
  readPlace,
  readSplitDesign,
  type SplitDesign,
  storeParts,
} from './split-tasks.ts';

/** The SQL for the task that an item is an attempt at. */
export const TASK = `suite || '/' || task`;

const HAS_VERDICTS = `EXISTS (SELECT 1 FROM verdicts
  WHERE verdicts.judge = judge_versions.judge AND verdicts.version = judge_versions.version)`;

/** Gives each task's part. Null if the study is not split. */
export function readSplit(db: Connection): ((task: string) => SplitPart) | null {
  const design = readSplitDesign(db);
  if (!design) return null;
  return memoize((task: string) => readPlace(db, task)?.part ?? partByName(design, task));
}

/** The study's tasks, in groups of near-duplicates. */
export function groupStudy(db: Connection): string[][] {
  // Sorted, so that the order of imports decides nothing.
  return groupTasks(
    db.tuples(
      `SELECT DISTINCT ${TASK}, fingerprint FROM items LEFT JOIN split_requests ON item = key
       WHERE step_count IS NOT NULL ORDER BY 1, 2`,
    ),
  );
}

export function hasUnplacedTasks(db: Connection): boolean {
  return db
    .tuples<[string]>(`SELECT DISTINCT ${TASK} FROM items WHERE step_count IS NOT NULL`)
    .some(([task]) => !readPlace(db, task));
}

/** Versions that have already run were measured on every task, so each counts as opened. */
export function storeSplit(
  db: Connection,
  { seed, testShare }: SplitDesign,
  groups: string[][],
): void {
  db.write(() => {
    if (readSplit(db)) throw new ConcordError('invalid-request', 'This study is already split.');
    db.run('INSERT INTO judge_split VALUES (1, ?, ?)', seed, testShare);
    storeParts(db, { seed, testShare }, groups);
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
  const design = readSplitDesign(db);
  if (!design) return null;
  const counts = { development: 0, test: 0 };
  const tasks = { development: 0, test: 0, overlapping: 0 };
  const sizes = db.tuples<[string, number]>(
    `SELECT ${TASK}, count(*) FROM items WHERE step_count IS NOT NULL GROUP BY 1`,
  );
  for (const [task, size] of sizes) {
    const { part, overlaps } = readPlace(db, task) ?? {
      part: partByName(design, task),
      overlaps: 0,
    };
    counts[part] += size;
    tasks[part] += 1;
    tasks.overlapping += overlaps;
  }
  return {
    ...counts,
    tasks,
    testShare: design.testShare,
    openings: db.all(
      'SELECT judge, version, opened_at AS openedAt FROM test_openings ORDER BY rowid',
    ),
    covered: db
      .all<JudgeRef>(`SELECT judge, version FROM judge_versions WHERE ${HAS_VERDICTS} ORDER BY key`)
      .filter((ref) => isCovered(db, ref)),
  };
}
