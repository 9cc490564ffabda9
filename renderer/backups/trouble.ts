import { create } from 'zustand';
import type { Problem } from '../../core/util/errors.ts';

/** A study that cannot be used as it is: damaged, moved, replaced or gone. */
export interface Trouble {
  study: string;
  problem: Problem;
}

interface TroubleState {
  trouble: Trouble | null;
  /** Why the open study's latest backup failed, if it did. */
  backupProblem: Problem | null;
}

export const useTrouble = create<TroubleState>(() => ({ trouble: null, backupProblem: null }));

export function dismissTrouble(): void {
  useTrouble.setState({ trouble: null });
}

export function damageTo(study: string): Trouble {
  return { study, problem: { code: 'damaged', message: `${study} is damaged.` } };
}
