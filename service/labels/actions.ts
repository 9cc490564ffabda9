import { randomUUID } from 'node:crypto';
import { evidenceHolds } from '../../core/model/evidence.ts';
import { EMPTY_LABEL, type LabelContent, type LabelEvent } from '../../core/model/label.ts';
import { contentOf } from '../../core/model/label-state.ts';
import { HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { type ItemRef, itemByKey, readTrajectory } from '../../db/items/items.ts';
import { type Draft, discardDraft, readDraft, saveDraft } from '../../db/labels/drafts.ts';
import { readExposures } from '../../db/labels/exposures.ts';
import { appendEvent, type Holder, latestUndoable, readStanding } from '../../db/labels/labels.ts';
import { enqueue } from '../../db/labels/queues.ts';
import { currentRubric, storeRubric } from '../../db/rubrics/rubrics.ts';
import { checkedLabel } from './checked-label.ts';
import type { Desk } from './rater-queue.ts';
import { viewToken } from './view-token.ts';

/** An item, and the role in which the rater has it before them. */
export interface OnItem {
  item: ItemRef;
  holder: Holder;
  /** From the seat that the window was showing. */
  view?: string | undefined;
}

/** The service says what had been shown; the window is never trusted to. */
function act(
  desk: Desk,
  { item, holder }: OnItem,
  fields: Pick<LabelEvent, 'action'> & Partial<LabelEvent>,
): void {
  const { db } = desk.viewer;
  const { rater, role } = holder;
  const queue = desk.queueOf(holder);
  if (queue === HAND_PICKED_QUEUE) enqueue(db, { id: queue, reason: 'hand-picked' }, item, null);
  appendEvent(db, item.key, {
    ...EMPTY_LABEL,
    rubric: storeRubric(db, currentRubric(db)),
    activeMs: null,
    ...fields,
    id: randomUUID(),
    rater,
    role,
    supersedes: readStanding(db, holder).heads,
    shown: readExposures(db, item.key, rater),
    queue,
  });
}

/** Whether the label has changed since the window showed it, as in another tab or by a merge. */
function isStale(desk: Desk, { holder, view }: OnItem): boolean {
  desk.wasStale = view !== undefined && view !== viewToken(desk.viewer.db, holder);
  return desk.wasStale;
}

export function submit(desk: Desk, on: OnItem, { content, activeMs }: Draft): void {
  const { viewer } = desk;
  const { db } = viewer;
  const { item, holder } = on;
  desk.visit(holder);
  if (isStale(desk, on)) {
    saveDraft(db, holder, { content, activeMs });
    return;
  }
  const before = readStanding(db, holder);
  const label = checkedLabel(db, item, content, contentOf(before.current).answers);

  const wereHidden = viewer.verdicts(item.key, before) === null;
  act(desk, on, { ...label, action: 'label', activeMs });
  discardDraft(db, holder);

  const revealed = viewer.verdicts(item.key, readStanding(db, holder)) ?? [];
  const hasNews = holder.role === 'practice' || (wereHidden && revealed.length > 0);
  const isRevision = before.state === 'labelled' && before.askAgain.length === 0;
  if (!hasNews && !isRevision) desk.moveOn(before.state === 'skipped');
}

/** All of a label but its answers, to tell whether any of that has changed. */
function remarksIn({ note, flagged, evidence }: LabelContent): string {
  return canonicalJson([note, flagged, evidence]);
}

/** A flag, a note and evidence are kept even where the rater could give no answer. */
export function skip(desk: Desk, on: OnItem): void {
  const { db } = desk.viewer;
  const { item, holder } = on;
  const { state, current, askAgain } = readStanding(db, holder);
  const before = contentOf(current);
  const draft = readDraft(db, holder)?.content ?? before;
  const steps = draft.evidence.length > 0 ? readTrajectory(db, item).steps : [];
  const evidence = draft.evidence.filter((piece) => evidenceHolds(steps, piece));
  const remarks = { ...draft, answers: [], evidence };
  const [label] = state === 'labelled' ? current : [];
  if (state === 'open' || (state === 'skipped' && remarksIn(remarks) !== remarksIn(before))) {
    act(desk, on, { ...remarks, action: 'skip' });
  } else {
    // A skip never replaces a label. One that is asked again keeps its answers and its rubric.
    if (label && askAgain.length > 0 && remarksIn(remarks) !== remarksIn(before)) {
      act(desk, on, { ...remarks, answers: before.answers, action: 'label', rubric: label.rubric });
    }
    desk.passOver(item);
  }
  desk.moveOn(state === 'skipped');
}

export function voidAsSlip(desk: Desk, on: OnItem, reason: string): void {
  const { db, rater } = desk.viewer;
  const { item, holder } = on;
  desk.visit(holder);
  if (isStale(desk, on)) return;
  const isRevealed = readExposures(db, item.key, rater).length > 0;
  if (readStanding(db, holder).blind.length === 0 || !isRevealed || holder.role === 'practice') {
    throw new ConcordError(
      'invalid-request',
      'Only a blind label that a reveal has fixed can be voided. Any other can simply be revised.',
    );
  }
  act(desk, on, { action: 'void', note: reason });
}

/** Without `on`, wherever the rater acted last. */
export function undo(desk: Desk, on?: OnItem): void {
  const { db, rater } = desk.viewer;
  const holder = on?.holder ?? latestUndoable(db, rater);
  const item = holder && itemByKey(db, holder.item);
  if (holder) desk.visit(holder);
  if (on && isStale(desk, on)) return;
  const undone = holder && readStanding(db, holder).undoable;
  if (!holder || !item || !undone) throw new ConcordError('not-found', 'There is nothing to undo.');
  act(desk, { item, holder }, { action: 'undo' });

  const { state, askAgain } = readStanding(db, holder);
  const reopened = state !== 'labelled' || askAgain.length > 0;
  if (undone.action === 'label' && reopened && !readDraft(db, holder)) {
    saveDraft(db, holder, { content: contentOf([undone]), activeMs: undone.activeMs ?? 0 });
  }
}
