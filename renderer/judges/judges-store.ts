import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { JudgeDefinition } from '../../core/judges/definition.ts';

/** Where the user is among one study's judges. */
export interface Desk {
  judge: string | null;
  /** Null is the latest. */
  version: string | null;
  tab: 'write' | 'results';
  /** Unsaved edits, by judge. A new judge is only a draft until it is first saved. */
  drafts: [judge: string, definition: JudgeDefinition][];
}

const FRESH: Desk = { judge: null, version: null, tab: 'write', drafts: [] };

/** By the study's path. It is kept across launches, so that no half-written prompt is lost. */
const useDesks = create(persist<Record<string, Desk>>(() => ({}), { name: 'judge-desks' }));

export function useDesk(study: string): Desk {
  return useDesks((desks) => desks[study] ?? FRESH);
}

export function updateDesk(study: string, changes: Partial<Desk>): void {
  useDesks.setState((desks) => ({ [study]: { ...(desks[study] ?? FRESH), ...changes } }));
}

/** Null discards it. */
export function setDraft(study: string, judge: string, definition: JudgeDefinition | null): void {
  const drafts = new Map(useDesks.getState()[study]?.drafts);
  if (definition) drafts.set(judge, definition);
  else drafts.delete(judge);
  updateDesk(study, { drafts: [...drafts] });
}
