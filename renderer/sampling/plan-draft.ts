import { create } from 'zustand';
import { type Wish, wishSchema } from '../../core/sampling/design.ts';

const USUAL_SAMPLE = 200;
const USUAL_DISCOVERY = 50;

/** By study, the plan whose form is open. It is kept here so that it outlasts a visit elsewhere. */
export const usePlanDrafts = create<Record<string, Wish | undefined>>(() => ({}));

export function setPlanDraft(study: string, wish: Wish | undefined): void {
  usePlanDrafts.setState({ [study]: wish });
}

export function firstWish(
  kind: 'sample' | 'discovery',
  raters: string[],
  trajectories: number,
): Wish {
  const usual = { ...wishSchema.omit({ raters: true }).parse({}), raters };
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
