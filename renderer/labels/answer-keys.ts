import { notify } from '../app/store.ts';
import { takeEvidence } from '../transcript/passage.tsx';
import type { KeyMap } from '../ui/use-keys.ts';
import type { Answering } from './answering.ts';
import type { FormSession } from './form-session.ts';
import { DIGITS, type RubricKey } from './keys.ts';

export const NOTE_ID = 'label-note';

export function keepEvidence(session: FormSession, answering: Answering): void {
  const { queueView, step } = session.store.getState();
  answering.toggleEvidence(takeEvidence(queueView?.item?.trajectory.steps ?? [], step));
}

/** Whether every required question has an answer. If not, it tells the user which is missing. */
export function isComplete(answering: Answering): boolean {
  const { missing } = answering;
  if (!missing) return true;
  answering.goTo(missing);
  notify(`${missing.title} needs an answer first.`);
  return false;
}

/** The keys that fill in the rubric's form, for a rater or an adjudicator. */
export function answerKeys(
  session: FormSession,
  answering: Answering,
  granted: RubricKey[],
): KeyMap {
  // Each key reads the state when it is pressed, since a quick second key can arrive before the
  // next render.
  const editing = (action: () => void) => () => {
    if (session.store.getState().editing) action();
    else notify('This one is submitted. Press V to revise it.');
  };
  const onCurrent = (action: 'toggleUnsure' | 'toggleNone') =>
    editing(() => answering.current && answering[action](answering.current));

  const keys: KeyMap = {
    'Mod+Shift+z': { name: 'Redo', run: () => session.redo() },
    'Mod+y': () => session.redo(),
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
      // An option with a letter key shows no digit, so a stray digit must not choose it.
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
  return keys;
}
