import type { PacketSettings } from '../../core/packets/settings.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { Connection } from '../sqlite/connection.ts';
import { IS_OWN_WORK } from './work.ts';

export interface Packet {
  studyId: string;
  rater: string;
  packedAt: string;
  isMasked: number;
  /** The lead's study, if this is a scratch copy to look at, and who is looking. */
  previewOf: string | null;
  previewBy: string | null;
  hasReadGuidelines: number;
}

/** Undefined in a lead's study. */
export function readPacket(db: Connection): Packet | undefined {
  return db.get<Packet>(
    `SELECT id AS studyId, packet_for AS rater, packed_at AS packedAt, is_masked AS isMasked,
            preview_of AS previewOf, preview_by AS previewBy,
            read_rubric IS rubric AS hasReadGuidelines
     FROM packet, study`,
  );
}

export function noteGuidelinesRead(db: Connection): void {
  db.run('UPDATE packet SET read_rubric = (SELECT rubric FROM study)');
}

export function countUnsent(db: Connection): number {
  return db.count(
    `label_events AS event WHERE ${IS_OWN_WORK} AND id NOT IN (SELECT id FROM sent_events)`,
  );
}

export function readPacketSettings(db: Connection): PacketSettings {
  const row = db.get<{ settings: string }>('SELECT settings FROM packet_settings');
  return parseStored('packet_settings.settings', row?.settings ?? '{}');
}

export function savePacketSettings(db: Connection, settings: PacketSettings): void {
  db.run('INSERT OR REPLACE INTO packet_settings VALUES (1, ?)', JSON.stringify(settings));
}
