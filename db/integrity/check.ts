import type { CheckName, IntegrityCheck, StudyCheck } from '../../core/contract/backups.ts';
import { messageOf, systemCodeOf } from '../../core/util/errors.ts';
import { counted } from '../../core/util/plural.ts';
import { reviseEverything } from '../changes/revisions.ts';
import { rebuildAllLabelStates } from '../labels/labels.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import { emptyIndex, lastIndexed } from '../query/search.ts';
import type { Connection } from '../sqlite/connection.ts';
import { connect, knownFormat, openReader } from '../sqlite/open.ts';
import { contentFaults, FAULTS_LISTED, unreadableFaults } from './content-faults.ts';
import { nameOfItem } from './damage.ts';
import { schemaFaults } from './schema.ts';
import { UnreadableError } from './unreadable.ts';

/** Whether an error came from a file whose pages or tables cannot be read. */
export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(systemCodeOf(error));
}

/** Damage can stop a check as well as be found by it. */
function faultsOf(find: () => string[]): string[] {
  try {
    return find();
  } catch (error) {
    if (isDamage(error) || error instanceof UnreadableError) return [messageOf(error)];
    throw error;
  }
}

export function integrityFaults(db: Connection): string[] {
  return faultsOf(() =>
    db
      .tuples<[string]>(`PRAGMA integrity_check(${FAULTS_LISTED})`)
      .flatMap(([text]) => text.split('\n'))
      .filter((line) => line !== 'ok' && !line.startsWith('***')),
  );
}

export function findUnreadable(path: string): string[] {
  const db = openReader(path);
  try {
    return unreadableFaults(db);
  } finally {
    db.close();
  }
}

function foreignKeyFaults(db: Connection): string[] {
  return db
    .tuples<[string, string, number]>(
      'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2',
    )
    .map(([table, parent, rows]) => `${counted(rows, 'row')} of ${table} with no row in ${parent}`);
}

/** A temporary table hides the stored one, so the code that keeps label states fills it afresh. */
function labelStateFaults(db: Connection): string[] {
  const stored = db.get<{ sql: string }>(
    `SELECT sql FROM sqlite_schema WHERE name = 'label_states'`,
  );
  if (!stored) return ['The table of current labels is missing'];
  db.script(stored.sql.replace('CREATE TABLE', 'CREATE TEMP TABLE'));
  rebuildAllLabelStates(db);
  const onlyIn = (one: string, other: string) =>
    `SELECT item, rater FROM (SELECT * FROM ${one}.label_states EXCEPT SELECT * FROM ${other}.label_states)`;
  return db
    .tuples<[string, number, number]>(
      `SELECT rater, count(*), min(item) FROM (${onlyIn('main', 'temp')} UNION ${onlyIn('temp', 'main')})
       GROUP BY rater`,
    )
    .map(
      ([rater, items, first]) =>
        `They differ for ${rater} on ${counted(items, 'trajectory')}, starting with ${nameOfItem(db, first)}`,
    );
}

/** The index may trail behind the items, but up to its mark it must hold exactly them. */
function searchFaults(db: Connection): string[] {
  const expected = `SELECT key FROM items WHERE key <= ${lastIndexed(db)}`;
  const indexed = 'SELECT rowid FROM search_index';
  const missing = db.count(`(${expected} EXCEPT ${indexed})`);
  const stray = db.count(`(${indexed} EXCEPT ${expected})`);
  return [
    ...(missing > 0 ? [`It lacks ${counted(missing, 'trajectory')}`] : []),
    ...(stray > 0 ? [`It holds ${counted(stray, 'trajectory')} too many`] : []),
  ];
}

function run(
  db: Connection,
  name: CheckName,
  find: false | ((db: Connection) => string[]),
): IntegrityCheck {
  if (!find) return { name, state: 'skipped', faults: [] };
  const faults = faultsOf(() => find(db));
  return { name, state: faults.length > 0 ? 'failed' : 'passed', faults };
}

/** Reads the file as of one moment. `path` must have passed `requireStudyFile`. */
export function checkStudyFile(path: string): StudyCheck {
  const db = connect(path);
  try {
    let isCurrent = false;
    const integrity = run(db, 'integrity', () => {
      // The temporary table's parents are in another database.
      db.pragma('foreign_keys = OFF');
      db.script('BEGIN');
      const format = knownFormat(db);
      isCurrent = format === MIGRATIONS.length;
      const foreign = schemaFaults(db, MIGRATIONS.slice(0, format));
      return foreign.length > 0 ? foreign.slice(0, FAULTS_LISTED) : integrityFaults(db);
    });
    const isWhole = integrity.state === 'passed';
    const contents = run(db, 'contents', isWhole && isCurrent && contentFaults);
    const checks = [
      integrity,
      contents,
      run(db, 'foreignKeys', isWhole && foreignKeyFaults),
      // Rebuilding them from a damaged history would make the damage count.
      run(db, 'labelStates', contents.state === 'passed' && labelStateFaults),
      run(db, 'searchIndex', isWhole && isCurrent && searchFaults),
    ];
    return { ok: checks.every(({ state }) => state !== 'failed'), checks };
  } finally {
    db.close();
  }
}

/** The search index is emptied, and fills again in the background. */
export function repairStudy(db: Connection): void {
  db.write(() => {
    db.run('DELETE FROM label_states');
    rebuildAllLabelStates(db);
    emptyIndex(db);
    reviseEverything(db);
  });
}
