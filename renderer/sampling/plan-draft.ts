import { create } from 'zustand';
import { type PlanRequest, planRequestSchema } from '../../core/sampling/design.ts';

const USUAL_SAMPLE = 200;
const USUAL_DISCOVERY = 50;

/** By study, the plan whose form is open. It is kept here so that it outlasts a visit elsewhere. */
export const usePlanDrafts = create<Record<string, PlanRequest | undefined>>(() => ({}));

export function setPlanDraft(study: string, planRequest: PlanRequest | undefined): void {
  usePlanDrafts.setState({ [study]: planRequest });
}

export function initialRequest(
  kind: 'sample' | 'discovery',
  raters: string[],
  trajectories: number,
): PlanRequest {
  const usual = { ...planRequestSchema.omit({ raters: true }).parse({}), raters };
  if (kind === 'discovery') {
    return {
      ...usual,
      discover: 'judges-disagree',
      sample: USUAL_DISCOVERY,
      practice: 0,
      checks: 0,
    };
  }
  return { ...usual, sample: trajectories > USUAL_SAMPLE ? USUAL_SAMPLE : undefined };
}
