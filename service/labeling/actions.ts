import { randomUUID } from 'node:crypto';
import { ConcordError } from '../../core/errors.ts';
import { EMPTY_LABEL, type LabelContent, type LabelEvent } from '../../core/label.ts';
import { contentOf } from '../../core/standing.ts';
import { HAND_PICKED_QUEUE } from '../../core/study.ts';
import { discardDraft, readDraft, saveDraft } from '../../db/drafts.ts';
import { readExposures } from '../../db/exposures.ts';
import { type ItemRef, itemByKey } from '../../db/items.ts';
import { appendEvent, latestUndoable, readStanding } from '../../db/labels.ts';
import { enqueue } from '../../db/queues.ts';
import { currentRubric, storeRubric } from '../../db/rubrics.ts';
import { checkedLabel } from './checked-label.ts';
import type { Desk } from './desk.ts';

/** The service says what had been shown; the window is never trusted to. */
function act(
  desk: Desk,
  item: ItemRef,
  action: LabelEvent['action'],
  content: LabelContent = EMPTY_LABEL,
  activeMs: number | null = null,
): void {
  const { db } = desk.viewer;
  const holder = desk.holderOf(item);
  const { rater, role } = holder;
  const queue = desk.queueOf(holder);
  if (queue === HAND_PICKED_QUEUE) enqueue(db, { id: queue, reason: 'hand-picked' }, item, null);
  appendEvent(db, item.key, {
    ...content,
    id: randomUUID(),
    rater,
    role,
    action,
    supersedes: readStanding(db, holder).heads,
    rubric: storeRubric(db, currentRubric(db)),
    shown: readExposures(db, item.key, rater),
    queue,
    activeMs,
  });
}

export function submit(desk: Desk, item: ItemRef, content: LabelContent, activeMs: number): void {
  const { viewer } = desk;
  const { db } = viewer;
  const holder = desk.holderOf(item);
  const before = readStanding(db, holder);
  const label = checkedLabel(db, item, content, contentOf(before.current).answers);

  const wereHidden = viewer.verdicts(item.key, before) === null;
  desk.visit(holder);
  act(desk, item, 'label', label, activeMs);
  discardDraft(db, holder);

  const revealed = viewer.verdicts(item.key, readStanding(db, holder)) ?? [];
  const hasNews = holder.role === 'practice' || (wereHidden && revealed.length > 0);
  const isRevision = before.state === 'labelled' && before.askAgain.length === 0;
  if (!hasNews && !isRevision) desk.moveOn(before.state === 'skipped');
}

export function skip(desk: Desk, item: ItemRef): void {
  const { db } = desk.viewer;
  const holder = desk.holderOf(item);
  const { state, current } = readStanding(db, holder);
  // A flag goes to Review with its note, even where the rater could give no label.
  const { flagged, note } = readDraft(db, holder)?.content ?? EMPTY_LABEL;
  const changesFlag = state === 'skipped' && flagged !== contentOf(current).flagged;
  // A skip never replaces a label.
  if (state === 'open' || changesFlag) {
    act(desk, item, 'skip', flagged ? { ...EMPTY_LABEL, flagged, note } : EMPTY_LABEL);
  } else desk.passOver(item);
  desk.moveOn(state === 'skipped');
}

export function undo(desk: Desk): void {
  const { db, rater } = desk.viewer;
  const holder = latestUndoable(db, rater);
  const item = holder && itemByKey(db, holder.item);
  if (!holder || !item) throw new ConcordError('not-found', 'There is nothing to undo.');
  const { current } = readStanding(db, holder);
  desk.visit(holder);
  act(desk, item, 'undo');

  const [undone] = current;
  const { state, askAgain } = readStanding(db, holder);
  const reopened = state !== 'labelled' || askAgain.length > 0;
  if (undone?.action === 'label' && reopened && !readDraft(db, holder)) {
    saveDraft(db, holder, { content: contentOf(current), activeMs: undone.activeMs ?? 0 });
  }
}
