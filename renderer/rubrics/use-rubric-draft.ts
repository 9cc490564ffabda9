import { useMemo } from 'react';
import type { Rubric } from '../../core/model/rubric.ts';
import { readRubric, rubricText } from '../../core/rubrics/rubric-text.ts';
import { useStudy } from '../app/store.ts';
import { replaceDraft, undoReplacement, useRubricEditor } from './draft.ts';

/** The open study's draft, or else its rubric, with the ways to change it. */
export function useRubricDraft() {
  const { rubric: saved } = useStudy();
  const { draft, earlier } = useRubricEditor();
  const savedText = useMemo(() => rubricText(saved), [saved]);
  const text = draft?.text ?? savedText;
  const read = useMemo(() => readRubric(text), [text]);

  function setText(next: string, isRemoval = false): void {
    const changed = next === savedText ? null : { text: next, base: draft?.base ?? saved.id };
    if (isRemoval) replaceDraft(changed);
    // The undo history is cleared, since undoing an earlier removal would also undo this change.
    else useRubricEditor.setState({ draft: changed, earlier: [] });
  }

  return {
    ...read,
    text,
    isChanged: text !== savedText,
    /** Whether the study's rubric has changed, as from the command line, since the draft began. */
    isOvertaken: text !== savedText && draft?.base !== saved.id,
    setText,
    setRubric: (rubric: Rubric, isRemoval?: boolean) => setText(rubricText(rubric), isRemoval),
    undo: earlier.length > 0 ? undoReplacement : undefined,
    discard: () => replaceDraft(null),
    /** Call this once the draft has been saved. */
    forget: () => useRubricEditor.setState({ draft: null, earlier: [] }),
  };
}
