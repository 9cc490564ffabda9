import { createHmac } from 'node:crypto';
import type { Connection } from '../sqlite/connection.ts';

/**
 * The key, in hexadecimal, that only the lead's study and one rater's packets know. Null in another
 * rater's packet, and in one that was made before packets had keys.
 */
export function returnKeyOf(db: Connection, rater: string): string | null {
  const packet = db.get<{ rater: string; key: string | null }>(
    'SELECT packet_for AS rater, return_key AS key FROM packet, study',
  );
  if (packet) return packet.rater === rater ? packet.key : null;
  const study = db.get<{ secret: string }>('SELECT secret FROM study_secret');
  return study ? createHmac('sha256', study.secret).update(rater).digest('hex') : null;
}
