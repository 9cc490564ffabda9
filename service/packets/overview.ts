import type { PacketOverview, PacketProgress, PacketRow } from '../../core/contract/packets.ts';
import { progressIn } from '../../db/labels/progress.ts';
import { listQueues } from '../../db/labels/queues.ts';
import { readPacketSettings } from '../../db/packets/packet.ts';
import { listTransfers } from '../../db/packets/transfers.ts';
import { listOwnQueues, listPlannedRaters, listTurns, NEWCOMER } from '../../db/packets/turns.ts';
import { listLeavers } from '../../db/sampling/assignments.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyTask } from '../runtime/task.ts';
import { editionOf } from './fill-packet.ts';

function newcomersQueue(db: Connection): PacketOverview['unplanned'] {
  const turns = listTurns(db, NEWCOMER);
  const queue = listQueues(db).find(({ id }) => id === turns[0]?.queue);
  return { name: queue?.name ?? '', turns: turns.length };
}

export function packetProgress(db: Connection, rater: string): PacketProgress {
  const { total, done, ...rest } = progressIn(db, rater, listOwnQueues(db, rater));
  return { turns: total, labelled: done, ...rest };
}

export function overviewOf(_: null, { db }: StudyTask): PacketOverview {
  const settings = readPacketSettings(db);
  const planned = listPlannedRaters(db);
  const leavers = listLeavers(db);
  const transfers = new Map(listTransfers(db).map((each) => [each.rater, each]));
  const rows = [...new Set([...planned, ...transfers.keys()])].map((rater): PacketRow => {
    const turns = listTurns(db, rater);
    const { packedAt = null, packed = null, mergedAt = null } = transfers.get(rater) ?? {};
    return {
      rater,
      ...packetProgress(db, rater),
      hasLeft: leavers.includes(rater),
      packedAt,
      isOutOfDate:
        !leavers.includes(rater) && packed !== null && packed !== editionOf(db, turns, settings),
      mergedAt,
    };
  });
  return { settings, unplanned: planned.length > 0 ? null : newcomersQueue(db), rows };
}
