import type { JudgeRef } from '../../core/judges/common.ts';
import type { JudgeDefinition } from '../../core/judges/definition.ts';
import type { ResolvedScope } from '../../core/judges/job.ts';
import { callsPerTrajectory } from '../../core/judges/llm/definition.ts';
import { trajectorySchema } from '../../core/model/trajectory.ts';
import { CHARACTERS_PER_TOKEN, ceilingOf } from '../../core/models/request.ts';
import { counted } from '../../core/util/plural.ts';
import { itemsInScope } from '../../db/judges/items.ts';
import type { StudyTask } from '../runtime/task.ts';
import { mayCallModel } from './judge.ts';
import { prepareDraft, prepareSaved } from './kinds.ts';
import { buildRequest, sourceOf } from './llm-request.ts';
import { checkPrepared } from './readiness.ts';

const NO_STEPS = trajectorySchema.parse({ run: '-', task: '-', steps: [] });

export function checkDraft(definition: JudgeDefinition, { db }: StudyTask) {
  return checkPrepared(prepareDraft(db, definition));
}

/** What a job would do. Lengths come from stored sizes, so that no transcript need be read. */
export function planJob(
  { ref, scope }: { ref: JudgeRef; scope: ResolvedScope },
  { db }: StudyTask,
) {
  const prepared = prepareSaved(db, ref);
  const { definition, setting } = prepared;
  const { items, skipped } = itemsInScope(db, ref, scope);
  const plan = { ...checkPrepared(prepared), toJudge: items.length, skipped };
  if (definition.kind !== 'llm') {
    const origins = mayCallModel(prepared.judge, items) ? plan.origins : [];
    return { ...plan, origins, inputTokens: null };
  }

  const { request } = buildRequest(db, sourceOf(definition, setting, NO_STEPS));
  const frame = ceilingOf(request).inputTokens;
  const lengths = items.map(({ bytes }) => frame + Math.ceil(bytes / CHARACTERS_PER_TOKEN));
  const tooLong = lengths.filter(
    (length) => length > (definition.contextTokens ?? Infinity),
  ).length;
  const overflow = `${counted(tooLong, 'trajectory')} may not fit in the context window. Any that does not is recorded as a failure.`;
  return {
    ...plan,
    warnings: tooLong > 0 ? [...plan.warnings, overflow] : plan.warnings,
    inputTokens: lengths.reduce((sum, length) => sum + length, 0) * callsPerTrajectory(definition),
  };
}
