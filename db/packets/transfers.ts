import type { Connection } from '../sqlite/connection.ts';

export interface Transfer {
  rater: string;
  packedAt: string | null;
  /** A hash of the rubric, turns and settings that went out. */
  packed: string | null;
  mergedAt: string | null;
}

export function listTransfers(db: Connection): Transfer[] {
  return db.all(
    'SELECT rater, packed_at AS packedAt, packed, merged_at AS mergedAt FROM packet_transfers',
  );
}

/** Each may bring labels that the study has not seen. */
export function countPacketsOut(db: Connection): number {
  return db.count('packet_transfers WHERE packed_at IS NOT NULL');
}

/** Those who have a packet and have not left. */
export function listRatersWithPackets(db: Connection): string[] {
  return db
    .tuples<[string]>(
      'SELECT rater FROM packet_transfers WHERE packed_at IS NOT NULL AND rater NOT IN leavers',
    )
    .flat();
}

export function notePacket(db: Connection, rater: string, packed: string): void {
  db.run(
    `INSERT INTO packet_transfers (rater, packed_at, packed) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET packed_at = excluded.packed_at, packed = excluded.packed`,
    ...[rater, new Date().toISOString(), packed],
  );
}

export function noteMerge(db: Connection, rater: string): void {
  db.run(
    `INSERT INTO packet_transfers (rater, merged_at) VALUES (?, ?)
     ON CONFLICT DO UPDATE SET merged_at = excluded.merged_at`,
    ...[rater, new Date().toISOString()],
  );
}
