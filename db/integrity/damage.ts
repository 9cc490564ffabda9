/** Finds stored contents that are no longer what was written, and says whose they are. */
import { ConcordError } from '../../core/util/errors.ts';
import type { Connection } from '../sqlite/connection.ts';
import { CHECKSUM_OF } from './checksums.ts';
import { UnreadableError } from './unreadable.ts';

/** `what` begins the sentence, as in "A label". Without an item, it names the thing in full. */
export interface Damage {
  item: number | null;
  what: string;
  reason?: string | undefined;
}

const CHANGED_TRANSCRIPTS = `
  SELECT key AS item, 'The transcript' AS what FROM items JOIN checksums ON checksums.item = key
  LEFT JOIN transcripts ON transcripts.item = key
  WHERE (transcript <> ${CHECKSUM_OF.transcript} OR EXISTS (
    SELECT 1 FROM text_blocks WHERE text_blocks.key = block AND checksum <> ${CHECKSUM_OF.compressed}))`;

/** Each selects the `Damage` of the rows that fail one kind of checksum. */
export const CHANGED_ROWS = [
  CHANGED_TRANSCRIPTS,
  `SELECT item, 'The metadata' AS what FROM items JOIN checksums ON item = key
   WHERE fields <> ${CHECKSUM_OF.fields}`,
  `SELECT item, 'A label' AS what FROM label_events WHERE checksum <> ${CHECKSUM_OF.label}`,
  `SELECT item, 'A verdict' AS what FROM verdicts WHERE checksum <> ${CHECKSUM_OF.verdict}`,
];

/** A packet's trajectories have no names, and a loose item's id is its name. */
export function nameOfItem(db: Connection, item: number): string {
  const sql = `SELECT coalesce(source_key || ' (' || id || ')', id) AS name FROM items WHERE key = ?`;
  return db.get<{ name: string }>(sql, item)?.name ?? `item ${item}`;
}

export function describeDamage(db: Connection, { item, what, reason }: Damage): string {
  const subject = item === null ? what : `${what} of ${nameOfItem(db, item)}`;
  return `${subject} is damaged${reason ? ` (${reason})` : ''}`;
}

export function damagedError(faults: string[]): ConcordError {
  const isMendable = faults.every((fault) =>
    /^(The transcript|The metadata|An image) /.test(fault),
  );
  const advice = isMendable ? 'Import its log again, or restore a backup.' : 'Restore a backup.';
  return new ConcordError('damaged', `${faults.join('. ')}. ${advice}`);
}

export class DamagedItemError extends ConcordError {
  readonly damage: Damage;

  constructor(db: Connection, damage: Damage) {
    super('damaged', damagedError([describeDamage(db, damage)]).message);
    this.damage = damage;
  }
}

/** If `read` meets something unreadable, the error names this part of this item. */
export function readingItem<Result>(
  db: Connection,
  item: number,
  what: string,
  read: () => Result,
): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    throw new DamagedItemError(db, { item, what, reason: error.reason });
  }
}

/** The damage that stopped `work`, if any did. For a pass that one bad row must not end. */
export function damageMetBy(work: () => unknown): Damage | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof DamagedItemError) return error.damage;
    throw error;
  }
}

export function isTranscriptIntact(db: Connection, item: number): boolean {
  return db.get(`${CHANGED_TRANSCRIPTS} AND key = ?`, item) === undefined;
}

/** The first part of an item that fails its checksum. */
export function damageOf(db: Connection, item: number): Damage | undefined {
  for (const sql of CHANGED_ROWS) {
    const damage = db.get<Damage>(`SELECT * FROM (${sql}) WHERE item = ?`, item);
    if (damage) return damage;
  }
  return undefined;
}

/** A copy gets checksums of its own, so damage must not be copied into it unnoticed. */
export function requireIntact(db: Connection, item: number): void {
  const damage = damageOf(db, item);
  if (damage) throw new DamagedItemError(db, damage);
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
