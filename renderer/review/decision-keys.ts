import type { LabelColumn, ReviewItem } from '../../core/contract/review.ts';
import { applicableAnswers } from '../../core/model/answers.ts';
import type { Question } from '../../core/model/rubric.ts';
import { undecidedSplits } from '../../core/review/tallies.ts';
import { notify } from '../app/store.ts';
import { answerKeys, isComplete, NOTE_ID } from '../labels/answer-keys.ts';
import type { Answering } from '../labels/answering.ts';
import type { RubricKey } from '../labels/keys.ts';
import type { KeyMap } from '../ui/use-keys.ts';
import type { ReviewSession } from './review-session.ts';

/** Only this many columns get a Shift key, since Shift with a later letter has another action. */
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
export function splitSteps({ tallies }: ReviewItem, question?: string): number[] {
  const split = tallies.filter(
    (tally) => tally.doubt > 0 && tally.question === (question ?? tally.question),
  );
  return [...new Set(split.flatMap(({ step }) => step ?? []))].sort((a, b) => a - b);
}

/**
 * Whether every question that raters differ on has an answer. If not, it tells the reviewer which
 * is missing.
 */
function hasEverySplit({ store }: ReviewSession, answering: Answering): boolean {
  const { queueView, content } = store.getState();
  const { tallies = [], questions = [] } = queueView?.item ?? {};
  const byId = (id?: string) => questions.find((question) => question.id === id);
  const [split] = undecidedSplits(
    tallies,
    questions,
    applicableAnswers(questions, content.answers),
  );
  const question = byId(split?.question);
  if (!split || !question) return true;
  // A conditional question is hidden until its parent has an answer, so go to the parent first.
  let next: Question | undefined = question;
  while (next && !answering.asked.includes(next)) next = byId(next.when?.question);
  if (split.step !== undefined) store.setState({ step: split.step });
  answering.goTo(next);
  const place = `“${question.title}”${split.step === undefined ? '' : ` at step ${split.step}`}`;
  const needed = next === question ? 'it' : `“${next?.title}”`;
  notify(`Raters differ on ${place}, so ${needed} needs an answer first.`);
  return false;
}

/**
 * Asks for any missing answer, then decides. On a settled case, it moves on. A key decides only
 * from inside the reason's field, so that typing a reason never runs shortcuts.
 */
export function decideOrMoveOn(
  session: ReviewSession,
  answering: Answering,
  by: 'key' | 'button',
): void {
  const { editing, content, busy } = session.store.getState();
  const field = document.getElementById(NOTE_ID);
  const reason = field instanceof HTMLTextAreaElement ? field : undefined;
  const isInField = document.activeElement === reason;
  if (busy) return;
  if (!editing) void session.move('unsettled');
  else if (!isComplete(answering) || !hasEverySplit(session, answering)) reason?.blur();
  else if (content.note.trim() !== '' && (isInField || by === 'button')) {
    reason?.blur();
    void session.decide();
  } else if (isInField) notify('A decision needs a reason.');
  else {
    reason?.focus();
    reason?.select();
  }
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
    // No letter key focuses the reason, or else stray typing and one Enter could decide a case.
    a: undefined,
    Enter: {
      name: 'Decide, or go to the next case',
      run: () => decideOrMoveOn(session, answering, 'key'),
    },
    'Mod+Enter': () => decideOrMoveOn(session, answering, 'key'),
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
