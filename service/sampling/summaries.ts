import type { PlanSummary } from '../../core/contract/sampling.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findNamed } from '../../core/util/find-named.ts';
import { progressIn } from '../../db/labels/progress.ts';
import { hasLabels } from '../../db/labels/queues.ts';
import { listLeavers, listParts } from '../../db/sampling/assignments.ts';
import { deletePlan, listPlans, type StoredPlan } from '../../db/sampling/plans.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

function reasonToKeep(db: Connection, { id, wave }: StoredPlan): string | null {
  if (hasLabels(db, id)) return 'it has labels';
  const next = wave === null ? undefined : listPlans(db).find((plan) => plan.wave === wave + 1);
  return next ? `“${next.name}” was drawn from what it left` : null;
}

export function summarizePlans(db: Connection): PlanSummary[] {
  const parts = Map.groupBy(listParts(db), ({ queue }) => queue);
  const leavers = listLeavers(db);
  return listPlans(db).map((plan) => ({
    ...plan.design,
    id: plan.id,
    name: plan.name,
    parts: (parts.get(plan.id) ?? []).map(({ rater }) => ({
      rater,
      ...progressIn(db, rater, [plan.id]),
      hasLeft: leavers.includes(rater),
    })),
    keptBecause: reasonToKeep(db, plan),
  }));
}

export function removePlan(db: Connection, wanted: string): void {
  const plan = findNamed('plan', wanted, listPlans(db), ({ name, id }) => [name, id]);
  const reason = reasonToKeep(db, plan);
  if (reason) {
    throw new ConcordError('invalid-request', `“${plan.name}” cannot be removed, since ${reason}.`);
  }
  deletePlan(db, plan.id);
}
