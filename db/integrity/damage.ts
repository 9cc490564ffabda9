/** Finds stored contents that are no longer what was written, and says whose they are. */
import { hash } from 'node:crypto';
import { ConcordError } from '../../core/util/errors.ts';
import type { Connection } from '../sqlite/connection.ts';
import { CHECKSUM_OF } from './checksums.ts';

const FAULTS_LISTED = 10;

/** A packet's trajectories have no names, and a loose item's id is its name. */
export function nameOfItem(db: Connection, item: number): string {
  const sql = `SELECT coalesce(source_key || ' (' || id || ')', id) AS name FROM items WHERE key = ?`;
  return db.get<{ name: string }>(sql, item)?.name ?? `item ${item}`;
}

/** Each is the SQL for the items that have such a fault, and for the words that begin its sentence. */
const CHANGED = [
  `SELECT key AS item, 'The transcript' AS what FROM items JOIN checksums ON checksums.item = key
   LEFT JOIN transcripts ON transcripts.item = key WHERE transcript <> ${CHECKSUM_OF.transcript}`,
  `SELECT item, 'The metadata' AS what FROM items JOIN checksums ON item = key
   WHERE fields <> ${CHECKSUM_OF.fields}`,
  `SELECT item, 'A label' AS what FROM label_events WHERE checksum <> ${CHECKSUM_OF.label}`,
  `SELECT item, 'A verdict' AS what FROM verdicts WHERE checksum <> ${CHECKSUM_OF.verdict}`,
];

/** The tables of an item's rows, by the words for one, with their columns of JSON. */
const JSON_COLUMNS: [what: string, from: string, columns: string[]][] = [
  ['The transcript', 'transcripts', ['context', 'steps', 'record', 'neutral_fields']],
  ['The metadata', '(SELECT *, key AS item FROM items)', ['tools', 'metadata', 'revealing']],
  ['A label', 'label_events', ['supersedes', 'shown', 'content']],
  ['A current label', 'label_states', ['ratings']],
  ['A verdict', 'verdicts', ['answers', 'cited_steps', 'details']],
  ['A draft', 'drafts', ['content']],
  ['The known answer', 'gold', ['content']],
];

/** The same for what belongs to no item, with the SQL for a row's name. */
const OTHER_JSON: [name: string, table: string, column: string][] = [
  [`'Version ' || version || ' of the rubric'`, 'rubrics', 'definition'],
  [`'The judge ' || judge`, 'judge_versions', 'definition'],
  [`'The saved view ' || name`, 'saved_views', 'settings'],
  [`'The design of a plan'`, 'plans', 'design'],
];

type Fault = [item: number, what: string];

function describe(db: Connection, faults: Fault[]): string[] {
  const sentences = faults.map(([item, what]) => `${what} of ${nameOfItem(db, item)} is damaged`);
  return [...new Set(sentences)].slice(0, FAULTS_LISTED);
}

function isImageIntact(name: string, bytes: Uint8Array): boolean {
  return hash('sha256', bytes) === name;
}

function itemsShowing(db: Connection, image: string): number[] {
  return db.tuples<[number]>('SELECT item FROM transcripts WHERE instr(steps, ?)', image).flat();
}

function changedImages(db: Connection): Fault[] {
  return db
    .tuples<[string]>('SELECT hash FROM images')
    .flat()
    .filter((name) => {
      const row = db.get<{ bytes: Uint8Array }>('SELECT bytes FROM images WHERE hash = ?', name);
      return !row || !isImageIntact(name, row.bytes);
    })
    .slice(0, FAULTS_LISTED)
    .flatMap((name) => itemsShowing(db, name).map((item): Fault => [item, 'An image']));
}

/** Reads every transcript, image, label and verdict. */
export function contentFaults(db: Connection): string[] {
  const changed = CHANGED.flatMap((sql) => db.tuples<Fault>(`${sql} LIMIT ${FAULTS_LISTED}`));
  return describe(db, [...changed, ...changedImages(db)]);
}

function isJson(text: unknown): number {
  try {
    JSON.parse(String(text));
    return 1;
  } catch {
    return 0;
  }
}

/** For a read that met broken JSON, and could not say where. */
export function brokenJsonFaults(db: Connection): string[] {
  // SQLite's own test is the quicker, but also fails JSON that is only very deeply nested.
  db.define('parses', isJson);
  const isBroken = (column: string) => `(NOT json_valid(${column}) AND NOT parses(${column}))`;
  const ofItems = JSON_COLUMNS.flatMap(([what, from, columns]) =>
    db.tuples<Fault>(
      `SELECT item, ? FROM ${from} WHERE ${columns.map(isBroken).join(' OR ')} LIMIT ${FAULTS_LISTED}`,
      what,
    ),
  );
  const others = OTHER_JSON.flatMap(([name, table, column]) =>
    db.tuples<[string]>(`SELECT ${name} || ' is damaged' FROM ${table} WHERE ${isBroken(column)}`),
  );
  return [...describe(db, ofItems), ...others.flat()];
}

export function damagedError(faults: string[]): ConcordError {
  const isMendable = faults.every((fault) =>
    /^(The transcript|The metadata|An image) /.test(fault),
  );
  const advice = isMendable ? 'Import its log again, or restore a backup.' : 'Restore a backup.';
  return new ConcordError('damaged', `${faults.join('. ')}. ${advice}`);
}

export function damagedItemError(db: Connection, item: number, what = 'The transcript') {
  return damagedError(describe(db, [[item, what]]));
}

export function isTranscriptIntact(db: Connection, item: number): boolean {
  return db.get(`${CHANGED[0]} AND key = ?`, item) === undefined;
}

/** The words for the first damaged part of an item, if it has one. */
export function damageOf(db: Connection, item: number): string | undefined {
  for (const sql of CHANGED) {
    const fault = db.get<{ what: string }>(`SELECT what FROM (${sql}) WHERE item = ?`, item);
    if (fault) return fault.what;
  }
  return undefined;
}

/** A copy gets checksums of its own, so damage must not be copied into it unnoticed. */
export function requireIntact(db: Connection, item: number): void {
  const what = damageOf(db, item);
  if (what) throw damagedItemError(db, item, what);
}

/** A rater's label events that have changed. A packet of format 2 has no checksums to tell by. */
export function changedLabels(db: Connection, rater: string, afterKey = 0) {
  if (!db.get(`SELECT 1 FROM pragma_table_info('label_events') WHERE name = 'checksum'`)) return [];
  return db.all<{ item: number; id: string }>(
    `SELECT item, id FROM label_events
     WHERE rater = ? AND key > ? AND checksum <> ${CHECKSUM_OF.label}`,
    rater,
    afterKey,
  );
}

export function requireIntactImage(db: Connection, name: string, bytes: Uint8Array): void {
  if (isImageIntact(name, bytes)) return;
  throw damagedItemError(db, itemsShowing(db, name)[0] ?? 0, 'An image');
}
