import { z } from 'zod';
import { type PlanRequest, planRequestSchema } from '../../core/sampling/design.ts';
import { createDraftStore } from '../drafts/draft-store.ts';

const USUAL_SAMPLE = 200;
const USUAL_DISCOVERY = 50;

/** A form that is being filled in need not be valid, so only its lists are checked. */
const list = z.array(z.unknown());
const withLists = z.object({ raters: list, strata: list, sizes: list });
const draftSchema = z.custom<PlanRequest>((draft) => withLists.safeParse(draft).success);

/** The plan whose form is open, if any. */
export const usePlanDraft = createDraftStore(
  'plan',
  z.object({ planRequest: draftSchema.nullable().default(null) }),
);

export function setPlanDraft(planRequest: PlanRequest | null): void {
  usePlanDraft.setState({ planRequest });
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
