import { createDesks } from '../ui/editor-states.ts';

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

export const { useDesk, updateDesk } = createDesks('rubric-desks', FRESH);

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
