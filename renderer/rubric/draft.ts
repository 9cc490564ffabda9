import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type View = 'form' | 'json' | 'history';

/** The form and the JSON editor both work on one text, which need not be valid. */
export interface Draft {
  text: string;
  /** The id of the version that it began from. */
  base: string;
}

/** Where the lead is in one study's rubric. */
interface Desk {
  view: View;
  /** The position of the question that is open in the form. */
  open: number | null;
  draft: Draft | null;
  /** What Undo goes back to, newest last. */
  earlier: (Draft | null)[];
}

const FRESH: Desk = { view: 'form', open: 0, draft: null, earlier: [] };
const UNDO_DEPTH = 20;

/** By the study's path. It is kept across launches, so that no half-written rubric is lost. */
const useDesks = create(persist<Record<string, Desk>>(() => ({}), { name: 'rubric-desks' }));

export function useDesk(study: string): Desk {
  return useDesks((desks) => desks[study] ?? FRESH);
}

export function updateDesk(study: string, change: Partial<Desk> | ((desk: Desk) => Partial<Desk>)) {
  useDesks.setState(({ [study]: desk = FRESH }) => ({
    [study]: { ...desk, ...(typeof change === 'function' ? change(desk) : change) },
  }));
}

/** For a change that takes something away. Typing has an undo of its own. */
export function replaceDraft(study: string, draft: Draft | null): void {
  updateDesk(study, (desk) => ({
    draft,
    earlier: [...desk.earlier, desk.draft].slice(-UNDO_DEPTH),
  }));
}

export function undoReplacement(study: string): void {
  updateDesk(study, ({ earlier }) => ({
    draft: earlier.at(-1) ?? null,
    earlier: earlier.slice(0, -1),
  }));
}
