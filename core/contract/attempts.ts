import { z } from 'zod';
import { inStudy, takes } from './define.ts';

/** Only what the Library lists to a blind rater. The rest comes from `library.item`. */
export interface OtherAttempt {
  id: string;
  run: string;
  trial: string;
  stepCount: number;
}

export const attemptMethods = {
  /** The other trajectories of an item's task. */
  'attempts.list': takes({ ...inStudy, item: z.string() })
    .needs('reviewer')
    .returns<OtherAttempt[]>(),
};
