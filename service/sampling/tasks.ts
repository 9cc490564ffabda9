/** A plan is worked out on the Library's thread, which already has the study's catalog. */
import type { Result } from '../../core/contract/index.ts';
import { catalogOf } from '../query/catalog.ts';
import type { StudyTask } from '../runtime/task.ts';
import { draftPlan, type PreparedPlan } from './draft.ts';
import { isVerdict, strataFields } from './strata.ts';

export function listStrataFields(_: null, task: StudyTask): Result<'plan.fields'> {
  return strataFields(catalogOf(task)).map((field) => ({
    id: field.id,
    name: field.name,
    isVerdict: isVerdict(field),
  }));
}

export const outlinePlan = (request: PreparedPlan, task: StudyTask) =>
  draftPlan(catalogOf(task), request).outline;

export function draftWholePlan(request: PreparedPlan, task: StudyTask) {
  const catalog = catalogOf(task);
  return { draft: draftPlan(catalog, request), revisions: catalog.revisions };
}
