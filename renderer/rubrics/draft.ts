import { z } from 'zod';
import { createDraftStore } from '../drafts/draft-store.ts';

const UNDO_DEPTH = 20;

const tabSchema = z.enum(['form', 'json', 'history']);

/** The form and the JSON editor both work on one text, which need not be valid. */
const draftSchema = z.object({
  text: z.string(),
  /** The id of the rubric version that the draft began from. */
  base: z.string(),
});

export type RubricDraft = z.infer<typeof draftSchema>;

/** Where the lead is in the study's rubric. */
export const useRubricEditor = createDraftStore(
  'rubricEditor',
  z.object({
    view: tabSchema.default('form'),
    /** The position of the question that is open in the form. */
    open: z.int().nullable().default(0),
    draft: draftSchema.nullable().default(null),
    /** What Undo goes back to, newest last. */
    earlier: z.array(draftSchema.nullable()).default([]),
  }),
);

/**
 * Replaces the draft in a way that can be undone. It is for removals, since typing has its own
 * undo.
 */
export function replaceDraft(draft: RubricDraft | null): void {
  useRubricEditor.setState((editor) => ({
    draft,
    earlier: [...editor.earlier, editor.draft].slice(-UNDO_DEPTH),
  }));
}

export function undoReplacement(): void {
  useRubricEditor.setState(({ earlier }) => ({
    draft: earlier.at(-1) ?? null,
    earlier: earlier.slice(0, -1),
  }));
}
