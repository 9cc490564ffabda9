import { findAnswer } from '../../core/answers.ts';
import type { LabelColumn, ReviewItem } from '../../core/contract/review.ts';
import { notify } from '../app/store.ts';
import { answerKeys, isComplete, NOTE_ID } from '../label/answer-keys.ts';
import type { Answering } from '../label/answering.ts';
import type { RubricKey } from '../label/keys.ts';
import type { KeyMap } from '../ui/use-keys.ts';
import type { ReviewSession } from './review-session.ts';

/** Shift with a later letter has another job. */
const KEYED_COLUMNS = 7;

export function letterOf({ columns }: ReviewItem, column: LabelColumn): string {
  const index = columns.indexOf(column);
  return index < 26 ? String.fromCharCode(65 + index) : String(index + 1);
}

export function keyOfColumn(item: ReviewItem, column: LabelColumn): string | undefined {
  const isKeyed = item.columns.indexOf(column) < KEYED_COLUMNS;
  return isKeyed ? `Shift+${letterOf(item, column).toLowerCase()}` : undefined;
}

/** The steps that raters differ on, in one question or in any. */
export function splitSteps({ polls }: ReviewItem, question?: string): number[] {
  const split = polls.filter(
    (poll) => poll.doubt > 0 && poll.question === (question ?? poll.question),
  );
  return [...new Set(split.flatMap(({ step }) => step ?? []))].sort((a, b) => a - b);
}

/** A first question that is asked of each step is settled only once all its split steps are. */
function hasEveryStep({ store }: ReviewSession, answering: Answering): boolean {
  const { seat, content } = store.getState();
  const [first] = seat?.item?.questions ?? [];
  if (!seat?.item || !first) return true;
  const step = splitSteps(seat.item, first.id).find(
    (each) => !findAnswer(content.answers, first, each),
  );
  if (step === undefined) return true;
  store.setState({ step });
  answering.goTo(first);
  notify(`Raters differ on step ${step}, so it needs an answer first.`);
  return false;
}

/** Asks for whatever is missing, then decides. From a settled case, it goes on. */
export function proceed(session: ReviewSession, answering: Answering): void {
  const { editing, content } = session.store.getState();
  const reason = document.getElementById(NOTE_ID);
  if (!editing) void session.move('unsettled');
  else if (!hasEveryStep(session, answering) || !isComplete(answering)) reason?.blur();
  else if (content.note.trim() !== '') {
    reason?.blur();
    void session.decide();
  } else if (document.activeElement === reason) notify('A decision needs a reason.');
  else reason?.focus();
}

export function decisionKeys(
  session: ReviewSession,
  answering: Answering,
  granted: RubricKey[],
  item: ReviewItem,
): KeyMap {
  const steps = splitSteps(item);
  const goToSplit = (find: (from: number) => number | undefined) => () => {
    session.store.setState(({ step }) => ({ step: find(step) ?? step }));
  };
  const keys: KeyMap = {
    ...answerKeys(session, answering, granted),
    Enter: { name: 'Decide, or go to the next case', run: () => proceed(session, answering) },
    'Mod+Enter': () => proceed(session, answering),
    l: { name: 'Go to the next case that is not settled', run: () => session.move('unsettled') },
    v: { name: 'Revise the decision', run: () => session.revise() },
    ...(steps.length > 0 && {
      'Shift+j': {
        name: 'Go to the next step that raters differ on',
        run: goToSplit((from) => steps.find((step) => step > from)),
      },
      'Shift+k': {
        name: 'Go to the previous step that raters differ on',
        run: goToSplit((from) => steps.findLast((step) => step < from)),
      },
    }),
  };
  for (const column of item.columns) {
    const key = keyOfColumn(item, column);
    const name = `Take the answers of ${column.name} (${letterOf(item, column)})`;
    if (key) keys[key] = { name, run: () => session.take(column) };
  }
  return keys;
}
