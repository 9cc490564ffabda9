import type { WrittenPacket } from '../../core/contract/packets.ts';
import { notePacket } from '../../db/packets/transfers.ts';
import { currentRubric, storeRubric } from '../../db/rubrics/rubrics.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { runTask, type WorkOptions } from '../runtime/pool.ts';
import type { PacketRequest } from './fill-packet.ts';

/** Has the pool write the file, and records in the study that the rater has it. */
export async function writePacket(
  db: StudyConnection,
  request: PacketRequest,
  options: WorkOptions,
): Promise<WrittenPacket> {
  const { rater, preview } = request;
  // Returns name their rubric, which the study must have even if it never chose one.
  if (!preview) await db.writeWhenFree(() => storeRubric(db, currentRubric(db)));
  const { edition, ...written } = await runTask('packet.fill', request, { ...options, db });
  if (!preview) await db.writeWhenFree(() => notePacket(db, rater, edition));
  return written;
}
