import { create } from 'zustand';
import type { Problem } from '../../core/util/errors.ts';

/** A study that cannot be used as it is: damaged, moved, replaced or gone. */
export interface Trouble {
  study: string;
  problem: Problem;
}

export const useTrouble = create<{ trouble: Trouble | null }>(() => ({ trouble: null }));

export function raiseTrouble(trouble: Trouble): void {
  useTrouble.setState({ trouble });
}

export function dismissTrouble(): void {
  useTrouble.setState({ trouble: null });
}

export function damageTo(study: string): Trouble {
  return { study, problem: { code: 'damaged', message: `${study} is damaged.` } };
}
