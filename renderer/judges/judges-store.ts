import type { JudgeDefinition } from '../../core/judges/definition.ts';
import { createEditorStates } from '../ui/editor-states.ts';

/** Where the user is among one study's judges. */
export interface JudgeEditorState {
  judge: string | null;
  /** Null is the latest. */
  version: string | null;
  tab: 'write' | 'results';
  /** Unsaved edits, by judge. A new judge is only a draft until it is first saved. */
  drafts: [judge: string, definition: JudgeDefinition][];
}

const FRESH: JudgeEditorState = { judge: null, version: null, tab: 'write', drafts: [] };

export const { useJudgeEditor, updateEditor } = createEditorStates('judge-desks', FRESH);

/** Null discards it. */
export function setDraft(study: string, judge: string, definition: JudgeDefinition | null): void {
  updateEditor(study, (editor) => {
    const drafts = new Map(editor.drafts);
    if (definition) drafts.set(judge, definition);
    else drafts.delete(judge);
    return { drafts: [...drafts] };
  });
}
