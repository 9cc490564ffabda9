/** Renaming, archiving and deleting. Each applies to all of a judge's versions, saved or imported. */

import type { JudgeDeletion } from '../../core/contract/judges.ts';
import { sourceJudgesOf } from '../../core/judges/definition.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findNamed } from '../../core/util/find-named.ts';
import { listNames } from '../../core/util/plural.ts';
import { rewriteVerdicts } from '../integrity/checksums.ts';
import { listViews } from '../library/saved-views.ts';
import type { Connection } from '../sqlite/connection.ts';
import { markForCompaction } from '../sqlite/erase.ts';
import { listSavedJudges } from './judges.ts';

/** The tables with a `judge` column, but for `verdicts` and `test_openings`, which need more care. */
const NAMING_TABLES = ['judge_versions', 'shared_inputs', 'error_causes', 'archived_judges'];

/** A condition on `test_openings` that leaves out the openings of deleted versions. */
const IS_LIVE = '(judge, version) IN (SELECT judge, version FROM judge_versions)';

/** A condition on `judge_versions`. Before a split, a version that has run was measured on every task. */
const WAS_OPENED = `((judge, version) IN (SELECT judge, version FROM test_openings)
  OR ((judge, version) IN (SELECT judge, version FROM verdict_counts)
      AND NOT EXISTS (SELECT 1 FROM judge_split)))`;

function listJudgeNames(db: Connection): string[] {
  return db
    .tuples<[string]>('SELECT judge FROM judge_versions UNION SELECT judge FROM verdict_counts')
    .flat();
}

/** The judge's name as the study spells it. Throws if the study has no such judge. */
export function requireJudgeName(db: Connection, wanted: string): string {
  return findNamed('judge', wanted, listJudgeNames(db), (name) => [name]);
}

export function listArchivedJudges(db: Connection): string[] {
  return db.tuples<[string]>('SELECT judge FROM archived_judges').flat();
}

export function setArchived(db: Connection, judge: string, isArchived: boolean): void {
  db.run(
    isArchived
      ? 'INSERT INTO archived_judges VALUES (?) ON CONFLICT DO NOTHING'
      : 'DELETE FROM archived_judges WHERE judge = ?',
    judge,
  );
}

/** The saved versions of other judges that are built on this one. */
function listDependents(db: Connection, judge: string) {
  return listSavedJudges(db).filter(({ definition }) =>
    sourceJudgesOf(definition).some((source) => source.judge === judge),
  );
}

/** Use it inside a write. */
export function renameJudge(db: Connection, judge: string, name: string): void {
  if (listJudgeNames(db).includes(name)) {
    throw new ConcordError('invalid-request', `The study already has a judge called ${name}.`);
  }
  for (const { definition, ...dependent } of listDependents(db, judge)) {
    for (const source of sourceJudgesOf(definition))
      if (source.judge === judge) source.judge = name;
    db.run(
      'UPDATE judge_versions SET definition = ? WHERE judge = ? AND version = ?',
      ...[JSON.stringify(definition), dependent.judge, dependent.version],
    );
  }
  setArchived(db, name, false);
  db.run(`UPDATE test_openings SET judge = ? WHERE judge = ? AND ${IS_LIVE}`, name, judge);
  for (const table of NAMING_TABLES) {
    db.run(`UPDATE ${table} SET judge = ? WHERE judge = ?`, name, judge);
  }
  rewriteVerdicts(db, ['judge', judge], 'judge', name);
  renameInViews(db, judge, name);
  renameInSavedCells(db, judge, name);
}

/** A view's JSON holds field ids such as `judge:["NAME@2","safety"]`, whose quotes it escapes. */
function renameInViews(db: Connection, judge: string, name: string): void {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  for (const end of ['",', '@']) {
    const spelling = (each: string) => escaped(`:["${escaped(each)}${end}`);
    db.run(
      'UPDATE saved_views SET settings = replace(settings, ?, ?)',
      spelling(judge),
      spelling(name),
    );
  }
}

/** A view can also hold a report's cell, which names its judges as `NAME` or `NAME@2`. */
function renameInSavedCells(db: Connection, judge: string, name: string): void {
  const renamed = (each: string) =>
    each === judge || each.startsWith(`${judge}@`) ? name + each.slice(judge.length) : each;
  for (const { name: view, settings } of listViews(db)) {
    const selection = settings.query.cell?.selection;
    if (!selection) continue;
    if ('judge' in selection && selection.judge) selection.judge = renamed(selection.judge);
    if ('judges' in selection) {
      selection.judges = [renamed(selection.judges[0]), renamed(selection.judges[1])];
    }
    db.run('UPDATE saved_views SET settings = ? WHERE name = ?', JSON.stringify(settings), view);
  }
}

export function previewDeletion(db: Connection, judge: string): JudgeDeletion {
  return {
    versions: db.count('judge_versions WHERE judge = ?', judge),
    verdicts: db.count('verdicts WHERE judge = ?', judge),
    causes: db.count('error_causes WHERE judge = ?', judge),
    openings: db.count(`judge_versions WHERE judge = ? AND ${WAS_OPENED}`, judge),
    dependents: [...new Set(listDependents(db, judge).map((each) => each.judge))],
  };
}

/**
 * Deleting must not lower the count of openings, now or in a later split. Each opening is kept under
 * a version that no judge can have, so that a new judge of the same name starts covered.
 */
function keepOpenings(db: Connection, judge: string): void {
  const now = new Date().toISOString();
  db.run(
    `INSERT INTO test_openings SELECT judge, version, ? FROM judge_versions
     WHERE judge = ? AND ${WAS_OPENED} ON CONFLICT DO NOTHING`,
    ...[now, judge],
  );
  // The count only grows, so it tells apart the same version of two deleted judges of one name.
  db.run(
    `UPDATE test_openings SET version = version || ? WHERE judge = ? AND ${IS_LIVE}`,
    ...[` (deleted, ${db.count('test_openings')})`, judge],
  );
}

/** Use it inside a write. */
export function deleteJudge(db: Connection, judge: string): void {
  const { dependents } = previewDeletion(db, judge);
  if (dependents.length > 0) {
    throw new ConcordError(
      'invalid-request',
      `${judge} is used by ${listNames(dependents)}, which must be deleted first. You can archive it instead.`,
    );
  }
  keepOpenings(db, judge);
  db.run(
    `DELETE FROM import_claims WHERE table_name = 'verdicts'
     AND row_key IN (SELECT key FROM verdicts WHERE judge = ?)`,
    judge,
  );
  for (const table of [...NAMING_TABLES, 'verdicts']) {
    db.run(`DELETE FROM ${table} WHERE judge = ?`, judge);
  }
  markForCompaction(db);
}
