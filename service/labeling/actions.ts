import { randomUUID } from 'node:crypto';
import { applicableAnswers, faultInAnswer, unansweredQuestions } from '../../core/answers.ts';
import { ConcordError } from '../../core/errors.ts';
import { evidenceHolds } from '../../core/evidence.ts';
import { type Answer, EMPTY_LABEL, type LabelContent, type LabelEvent } from '../../core/label.ts';
import { contentOf, slotOf } from '../../core/standing.ts';
import { HAND_PICKED_QUEUE } from '../../core/study.ts';
import type { Connection } from '../../db/connection.ts';
import { discardDraft, readDraft, saveDraft } from '../../db/drafts.ts';
import { readExposures } from '../../db/exposures.ts';
import { type ItemRef, itemByKey, readTrajectory } from '../../db/items.ts';
import { appendEvent, latestUndoable } from '../../db/labels.ts';
import { enqueue } from '../../db/queues.ts';
import { currentRubric, listQuestions, storeRubric } from '../../db/rubrics.ts';
import type { Desk } from './desk.ts';

function refuse(reason: string): never {
  throw new ConcordError('invalid-request', `The label was not saved: ${reason}.`);
}

/** Answers given under another rubric are not on screen, and an edit must not drop them. */
function checkedAnswers(
  db: Connection,
  item: ItemRef,
  given: Answer[],
  earlier: Answer[],
): Answer[] {
  const questions = listQuestions(db);
  const onScreen = currentRubric(db).questions;
  const carried = earlier.filter(({ question }) => !onScreen.some(({ id }) => id === question));
  const lastPerSlot = new Map([...carried, ...given].map((answer) => [slotOf(answer), answer]));
  for (const answer of given) {
    const question = questions.find(({ id }) => id === answer.question);
    const fault = faultInAnswer(answer, question, item.stepCount);
    if (fault) refuse(fault);
  }
  const answers = applicableAnswers(questions, [...lastPerSlot.values()]);
  const [missing] = unansweredQuestions(onScreen, answers);
  if (missing) refuse(`${missing.title} needs an answer`);
  if (answers.length === 0) refuse('it answers no question');
  return answers;
}

/** The service says what had been shown; the window is never trusted to. */
function act(
  desk: Desk,
  item: ItemRef,
  action: LabelEvent['action'],
  content: LabelContent = EMPTY_LABEL,
  activeMs: number | null = null,
): void {
  const { db, rater } = desk.viewer;
  const queue = desk.queueOf(item.key);
  if (queue === HAND_PICKED_QUEUE) enqueue(db, { id: queue, reason: 'hand-picked' }, item, null);
  appendEvent(db, item.key, {
    ...content,
    id: randomUUID(),
    rater,
    role: 'rating',
    action,
    supersedes: desk.viewer.standing(item.key).heads,
    rubric: storeRubric(db, currentRubric(db)),
    shown: readExposures(db, item.key, rater),
    queue,
    activeMs,
  });
}

export function submit(desk: Desk, item: ItemRef, content: LabelContent, activeMs: number): void {
  const { db, rater } = desk.viewer;
  const before = desk.viewer.standing(item.key);
  const answers = checkedAnswers(db, item, content.answers, contentOf(before.current).answers);
  const steps = content.evidence.length > 0 ? readTrajectory(db, item).steps : [];
  const stray = content.evidence.find((evidence) => !evidenceHolds(steps, evidence));
  if (stray) refuse(`its evidence is not the text of step ${stray.step}`);

  const wereHidden = desk.viewer.verdicts(item.key, before) === null;
  desk.visit(item.key);
  act(desk, item, 'label', { ...content, answers }, activeMs);
  discardDraft(db, item.key, rater);

  const revealed = desk.viewer.verdicts(item.key, desk.viewer.standing(item.key)) ?? [];
  const hasNews = wereHidden && revealed.length > 0;
  if (!hasNews && before.state !== 'labelled') desk.moveOn(before.state === 'skipped');
}

export function skip(desk: Desk, item: ItemRef): void {
  const { state } = desk.viewer.standing(item.key);
  // A skip never replaces a label.
  if (state === 'open') act(desk, item, 'skip');
  desk.moveOn(state === 'skipped');
}

export function undo(desk: Desk): void {
  const { db, rater } = desk.viewer;
  const key = latestUndoable(db, rater);
  const item = key === undefined ? undefined : itemByKey(db, key);
  if (!item) throw new ConcordError('not-found', 'There is nothing to undo.');
  const { current } = desk.viewer.standing(item.key);
  desk.visit(item.key);
  act(desk, item, 'undo');

  const [undone] = current;
  const reopened = desk.viewer.standing(item.key).state !== 'labelled';
  if (undone?.action === 'label' && reopened && !readDraft(db, item.key, rater)) {
    saveDraft(db, item.key, rater, { content: contentOf(current), activeMs: undone.activeMs ?? 0 });
  }
}
