import { createEditorStates } from '../ui/editor-states.ts';

export type RubricEditorTab = 'form' | 'json' | 'history';

/** The form and the JSON editor both work on one text, which need not be valid. */
export interface RubricDraft {
  text: string;
  /** The id of the version that it began from. */
  base: string;
}

/** Where the lead is in one study's rubric. */
interface EditorState {
  view: RubricEditorTab;
  /** The position of the question that is open in the form. */
  open: number | null;
  draft: RubricDraft | null;
  /** What Undo goes back to, newest last. */
  earlier: (RubricDraft | null)[];
}

const FRESH: EditorState = { view: 'form', open: 0, draft: null, earlier: [] };
const UNDO_DEPTH = 20;

export const { useJudgeEditor, updateEditor } = createEditorStates('rubric-desks', FRESH);

/** For a change that takes something away. Typing has an undo of its own. */
export function replaceDraft(study: string, draft: RubricDraft | null): void {
  updateEditor(study, (editor) => ({
    draft,
    earlier: [...editor.earlier, editor.draft].slice(-UNDO_DEPTH),
  }));
}

export function undoReplacement(study: string): void {
  updateEditor(study, ({ earlier }) => ({
    draft: earlier.at(-1) ?? null,
    earlier: earlier.slice(0, -1),
  }));
}
