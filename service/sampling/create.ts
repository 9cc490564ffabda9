import type { QueueReason } from '../../core/reports/dataset.ts';
import { type Design, isHandPicked, sizeOf } from '../../core/sampling/design.ts';
import { createQueue, deleteQueue, enqueue } from '../../db/labels/queues.ts';
import { assign } from '../../db/sampling/assignments.ts';
import { storePlan } from '../../db/sampling/plans.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import type { PlanDraft } from './draft.ts';

function reasonOf(design: Design): QueueReason {
  if (isHandPicked(design)) return 'hand-picked';
  return design.by.length > 0 ? 'stratified' : 'random';
}

/** Returns the plan's id, which is the same wherever and whenever the same plan is made. */
export function createPlan(db: Connection, draft: PlanDraft): string {
  const { outline, design, wave, members, turns, reveals } = draft;
  const { name } = outline;
  const id = contentId(JSON.stringify([name, design.strata, members.map(({ item }) => item.id)]));
  const queue = { id, name, reason: reasonOf(design) };
  const frame = isHandPicked(design) ? null : sizeOf(design).frame;

  // If the same plan was removed or lost to a restore, labels that were merged since then rejoin
  // it.
  deleteQueue(db, id);
  createQueue(db, { ...queue, frame, reveals, planned: true }, design.seed);
  storePlan(db, { id, name, wave, design }, outline.setAside.taught);
  for (const { item, probability, stratum } of members) {
    enqueue(db, queue, item, probability, { stratum });
  }
  for (const [rater, own] of turns) if (own.length > 0) assign(db, id, rater, own);
  return id;
}
