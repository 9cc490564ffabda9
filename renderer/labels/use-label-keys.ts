import { notify } from '../app/store.ts';
import { useKeys } from '../ui/use-keys.ts';
import { answerKeys, isComplete, NOTE_ID } from './answer-keys.ts';
import type { Answering } from './answering.ts';
import type { RubricKey } from './keys.ts';
import type { LabelSession } from './session.ts';

export async function undoLabel(session: LabelSession): Promise<void> {
  if (!(await session.undo())) return;
  const isFixed = session.store.getState().queueView?.item?.own.isWithdrawn;
  notify(
    isFixed
      ? 'Your blind label on this trajectory still counts.'
      : 'Took back the last thing that you did, on this trajectory.',
  );
}

/**
 * A label from another rubric may lack a required answer, so it is opened for revision rather than
 * submitted.
 */
export function toggleFlag(session: LabelSession, answering: Answering): Promise<void> {
  if (answering.missing) session.revise();
  return session.toggleFlag();
}

/** Submits the label being written, or moves on from one that has been submitted. */
export function submitOrMoveOn(session: LabelSession, answering: Answering): void {
  if (!session.store.getState().editing) void session.move('next');
  else if (isComplete(answering)) {
    // The note is about to become read-only, and would swallow every key if it kept the focus.
    document.getElementById(NOTE_ID)?.blur();
    void session.submit();
  }
}

export function useLabelKeys(session: LabelSession, answering: Answering, granted: RubricKey[]) {
  useKeys({
    ...answerKeys(session, answering, granted),
    Enter: {
      name: 'Submit the label, or go to the next',
      run: () => submitOrMoveOn(session, answering),
    },
    'Mod+Enter': () => submitOrMoveOn(session, answering),
    Escape: () => document.activeElement instanceof HTMLElement && document.activeElement.blur(),
    l: { name: 'Skip this trajectory', run: () => session.skip() },
    v: { name: 'Revise the label', run: () => session.revise() },
    f: { name: 'Flag or unflag for review', run: () => toggleFlag(session, answering) },
  });
}
