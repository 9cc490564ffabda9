import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** An editor's state for each study's path. It is kept across launches, so that no draft is lost. */
export function createEditorStates<EditorState extends object>(name: string, fresh: EditorState) {
  const useEditorStates = create(persist<Record<string, EditorState>>(() => ({}), { name }));
  return {
    useJudgeEditor: (study: string): EditorState =>
      useEditorStates((editors) => editors[study] ?? fresh),
    updateEditor(
      study: string,
      change: Partial<EditorState> | ((editor: EditorState) => Partial<EditorState>),
    ): void {
      useEditorStates.setState(({ [study]: editor = fresh }) => ({
        [study]: { ...editor, ...(typeof change === 'function' ? change(editor) : change) },
      }));
    },
  };
}
