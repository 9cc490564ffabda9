import { notify } from '../app/store.ts';
import { takeEvidence } from '../transcript/passage.tsx';
import { type KeyMap, useKeys } from '../ui/use-keys.ts';
import type { Answering } from './answering.ts';
import { DIGITS, type RubricKey } from './keys.ts';
import type { LabelSession } from './session.ts';

export const NOTE_ID = 'label-note';

export function keepEvidence(session: LabelSession, answering: Answering): void {
  const { seat, step } = session.store.getState();
  answering.toggleEvidence(takeEvidence(seat?.item?.trajectory.steps ?? [], step));
}

export async function undo(session: LabelSession): Promise<void> {
  if (await session.undo()) notify('Took back your last label or skip, on this trajectory.');
}

/** A label from another rubric may lack a required answer, and then cannot be submitted as it is. */
export function toggleFlag(session: LabelSession, answering: Answering): Promise<void> {
  if (answering.missing) session.revise();
  return session.toggleFlag();
}

/** Submits the label being written, or moves on from one that has been submitted. */
export function proceed(session: LabelSession, answering: Answering): void {
  const { missing } = answering;
  if (!session.store.getState().editing) void session.move('next');
  else if (!missing) {
    // The note is about to become read-only, and would swallow every key.
    document.getElementById(NOTE_ID)?.blur();
    void session.submit();
  } else {
    answering.goTo(missing);
    notify(`${missing.title} needs an answer first.`);
  }
}

export function useLabelKeys(session: LabelSession, answering: Answering, granted: RubricKey[]) {
  // Each key reads the state when it is pressed: a quick second key can beat the next render.
  const editing = (action: () => void) => () => {
    if (session.store.getState().editing) action();
    else notify('This label is submitted. Press V to revise it.');
  };
  const onCurrent = (action: 'toggleUnsure' | 'toggleNone') =>
    editing(() => answering.current && answering[action](answering.current));

  const keys: KeyMap = {
    Enter: { name: 'Submit the label, or go to the next', run: () => proceed(session, answering) },
    'Mod+Enter': () => proceed(session, answering),
    Escape: () => document.activeElement instanceof HTMLElement && document.activeElement.blur(),
    l: { name: 'Skip this trajectory', run: () => session.skip() },
    v: { name: 'Revise the label', run: () => session.revise() },
    f: { name: 'Flag or unflag for review', run: () => toggleFlag(session, answering) },
    '[': () => answering.moveBy(-1),
    ']': () => answering.moveBy(1),
    '-': onCurrent('toggleUnsure'),
    '=': onCurrent('toggleNone'),
    x: editing(() => answering.asked[0] && answering.toggleUnsure(answering.asked[0])),
    m: editing(
      () =>
        answering.markStep() || notify('No question asks for a step, given your answers so far.'),
    ),
    e: { name: 'Keep as evidence', run: editing(() => keepEvidence(session, answering)) },
    a: { name: 'Add a note', run: editing(() => document.getElementById(NOTE_ID)?.focus()) },
  };
  for (const [index, digit] of DIGITS.entries()) {
    keys[digit] = editing(() => {
      const question = answering.current;
      const option = question?.options[index];
      // An option with a letter shows no digit, so a stray digit must not choose it.
      const hasLetter = granted.some(
        (key) => key.question === question && key.option === option?.id,
      );
      if (question && option && !hasLetter) answering.choose(question, option.id);
    });
  }
  for (const { key, question, option } of granted) {
    keys[key] = editing(() =>
      option === undefined ? answering.goTo(question) : answering.choose(question, option),
    );
  }
  useKeys(keys);
}
