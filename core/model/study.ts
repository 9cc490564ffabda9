import { z } from 'zod';

export const modeSchema = z.enum(['blind-then-reveal', 'side-by-side', 'blind']);

export type Mode = z.infer<typeof modeSchema>;

export const MODES: Record<Mode, { name: string; description: string }> = {
  'blind-then-reveal': {
    name: 'Blind, then reveal',
    description:
      'Verdicts appear after a rater submits. Reports use the blind label, even if it is then revised.',
  },
  'side-by-side': {
    name: 'Side by side',
    description:
      'Verdicts show from the start. Quick for audits, but such labels cannot validate the judges.',
  },
  blind: {
    name: 'Blind',
    description: 'Verdicts on single trajectories, and other raters’ labels, show only in Review.',
  },
};

export const STUDY_EXTENSION = '.concord';

/** Every study has these two queues. */
export const ALL_QUEUE = 'all';
export const HAND_PICKED_QUEUE = 'hand-picked';
/** The queue of the imported labels that came with sampling weights. */
export const IMPORTED_SAMPLE = 'imported-sample';
