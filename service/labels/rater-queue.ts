import type { Move, QueueView } from '../../core/contract/labels.ts';
import { HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { type ItemRef, itemByKey, requireItem } from '../../db/items/items.ts';
import { recordExposure } from '../../db/labels/exposures.ts';
import {
  type LabelKey,
  latestUndoable,
  readEvents,
  readLabelState,
} from '../../db/labels/labels.ts';
import {
  alongPath,
  nextInQueue,
  type QueuePosition,
  readPosition,
  savePosition,
  type Turn,
} from '../../db/labels/positions.ts';
import { progressIn } from '../../db/labels/progress.ts';
import { hasQueue, offeredQueues } from '../../db/labels/queues.ts';
import { readPracticeAnswer } from '../../db/sampling/gold.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Viewer } from '../access/viewer.ts';
import { viewItem } from '../library/item-view.ts';
import { answersTo, mainQuestion } from '../sampling/main-question.ts';
import { roleInToken, viewToken } from './view-token.ts';

const WAITING = ['open', 'conflict'];

/** Keeps one rater's place in the study's queues. Use it inside a write. */
export class RaterQueue {
  readonly viewer: Viewer;
  wasStale = false;
  private readonly db: Connection;
  private position: QueuePosition;

  constructor(db: Connection, rater: string) {
    this.db = db;
    this.viewer = new Viewer(db, rater);
    this.position = readPosition(db, rater);
  }

  /** A rater with no item is served one, since an import may have brought more. */
  view(): QueueView {
    if (this.position.item === null) this.serve(WAITING);
    const { queue: id, rater, item: key, role, via } = this.position;
    const queues = offeredQueues(this.db, rater).map(({ planned: _, ...queue }) => queue);
    const queue = queues.find((known) => known.id === id);
    if (!queue) throw new ConcordError('not-found', `${rater} has no queue to label here.`);
    const item = key === null ? undefined : itemByKey(this.db, key);
    // A rater reaches the end only after every plan, so the end counts the skips in all of their
    // plans.
    const counted = key === null ? this.queuesInTurn() : [id];
    return {
      queue: { ...queue, ...this.progressIn(counted) },
      queues,
      item: item ? viewItem(this.viewer, item, 'label', role) : null,
      handPicked: item !== undefined && via === HAND_PICKED_QUEUE,
      practice: item && role === 'practice' ? this.feedbackOn(item) : null,
      canUndo: latestUndoable(this.db, rater) !== undefined,
      view: item && viewToken(this.db, this.labelKeyOf(item)),
      wasStale: this.wasStale,
    };
  }

  move(to: Move): void {
    const { rater } = this.position;
    if (to === 'next') this.moveOn();
    else if (to === 'skipped') this.serveSkipped(this.queuesInTurn(), 0);
    else if (to === 'back' || to === 'forward') {
      const labelKey = alongPath(this.db, this.position, to);
      if (labelKey) this.visit(labelKey);
      else if (to === 'forward') this.moveOn();
    } else if ('item' in to) {
      this.visit({ item: this.withTranscript(to.item).key, rater, role: 'rating' });
    } else if (offeredQueues(this.db, rater).some(({ id }) => id === to.queue)) {
      this.position = { ...this.position, queue: to.queue, cursor: 0 };
      this.take(nextInQueue(this.db, this.position, WAITING));
    } else throw new ConcordError('not-found', `The study has no queue "${to.queue}".`);
  }

  /**
   * Serves the next open item. If there is none, a rater who is revisiting skips gets the next
   * skip.
   */
  moveOn(wasSkipped = this.isOnEarlierSkip()): void {
    const { queue, cursor, item, role } = this.position;
    const atCursor = wasSkipped ? nextInQueue(this.db, this.position, ['skipped']) : undefined;
    this.serve(WAITING);
    if (!wasSkipped || this.position.item !== null) return;
    const isSkippedAgain = atCursor?.item === item && atCursor.role === role;
    const queues = this.queuesInTurn();
    const from = isSkippedAgain ? Math.max(cursor, atCursor.position + 1) : cursor;
    this.serveSkipped(queues.slice(queues.indexOf(queue)), from);
  }

  /**
   * Moves past an item that is still open but cannot be skipped. It is served again after the rest.
   */
  passOver(item: ItemRef): void {
    const due = nextInQueue(this.db, this.position, WAITING);
    if (due?.item === item.key) this.position = { ...this.position, cursor: due.position + 1 };
  }

  visit(labelKey: LabelKey): void {
    const { item, role } = labelKey;
    if (!this.isAt(labelKey)) this.moveTo({ item, role, via: this.queueOf(labelKey) });
  }

  /**
   * The window is never told that an item is a repeat, so the role comes from the view token or the
   * position.
   */
  labelKeyOf({ key }: ItemRef, view?: string): LabelKey {
    const { rater, item, role } = this.position;
    const viewed = view === undefined ? undefined : roleInToken(key, view);
    return { item: key, rater, role: viewed ?? (key === item ? role : 'rating') };
  }

  /**
   * The queue that a label counts for: the one that first served the item, or else the hand-picked
   * queue.
   */
  queueOf(labelKey: LabelKey): string {
    // A skip's queue may be gone, since only labels prevent a queue's removal.
    const earlier = readEvents(this.db, labelKey).find(
      ({ action, queue }) => queue !== null && (action === 'label' || hasQueue(this.db, queue)),
    )?.queue;
    // A queue that serves a labelled item again, as after a change of rubric, did not select the
    // item.
    if (this.isAt(labelKey)) {
      const isLabelled = readLabelState(this.db, labelKey).state === 'labelled';
      return (isLabelled ? earlier : undefined) ?? this.position.via;
    }
    if (earlier) return earlier;
    const due = nextInQueue(this.db, this.position, WAITING)?.item === labelKey.item;
    return due ? this.position.queue : HAND_PICKED_QUEUE;
  }

  withTranscript(id: string): ItemRef {
    const item = requireItem(this.db, id);
    if (item.stepCount !== null) return item;
    throw new ConcordError('invalid-request', `${id} has no transcript to label.`);
  }

  private progressIn(queues: string[]) {
    const { total, done, skipped } = progressIn(this.db, this.position.rater, queues);
    return { total, labelled: done, skipped };
  }

  private feedbackOn(item: ItemRef): QueueView['practice'] {
    const { state, askAgain } = readLabelState(this.db, this.labelKeyOf(item));
    const isDone = state === 'labelled' && askAgain.length === 0;
    const known = readPracticeAnswer(this.db, item.key);
    const isKnown = known !== undefined && answersTo(mainQuestion(this.db), known).length > 0;
    if (!isKnown || !isDone) return { answer: null, isKnown };
    recordExposure(this.db, item.key, this.position.rater, 'labels');
    return { answer: known, isKnown };
  }

  private isAt({ item, role }: LabelKey): boolean {
    return item === this.position.item && role === this.position.role;
  }

  private isOnEarlierSkip(): boolean {
    const { item, rater, role } = this.position;
    if (item === null) return false;
    return readEvents(this.db, { item, rater, role }).some(({ action }) => action === 'skip');
  }

  /** A rater who has finished one plan goes on to the other plans that they have a part in. */
  private queuesInTurn(): string[] {
    const { rater, queue } = this.position;
    const plans = offeredQueues(this.db, rater).flatMap(({ id, planned }) => (planned ? id : []));
    return plans.includes(queue) ? plans : [queue];
  }

  private serve(states: string[]): void {
    const next = nextInQueue(this.db, this.position, states);
    for (const queue of next ? [] : this.queuesInTurn()) {
      const turn =
        queue !== this.position.queue &&
        nextInQueue(this.db, { ...this.position, queue, cursor: 0 }, states);
      if (!turn) continue;
      this.position = { ...this.position, queue };
      this.take(turn);
      return;
    }
    this.take(next);
  }

  /**
   * Makes one pass, starting at `from` in the first queue, so that skipping everything again does
   * not loop.
   */
  private serveSkipped(queues: string[], from: number): void {
    for (const [index, queue] of queues.entries()) {
      const cursor = index === 0 ? from : 0;
      const turn = nextInQueue(this.db, { ...this.position, queue, cursor }, ['skipped']);
      if (!turn || turn.position < cursor) continue;
      this.position = { ...this.position, queue };
      this.take(turn);
      return;
    }
    this.take(undefined);
  }

  private take(turn: Turn | undefined): void {
    this.moveTo({
      item: turn?.item ?? null,
      role: turn?.role ?? 'rating',
      cursor: turn?.position ?? this.position.cursor,
      via: this.position.queue,
    });
  }

  private moveTo(changes: Partial<QueuePosition>): void {
    this.position = { ...this.position, ...changes };
    savePosition(this.db, this.position);
  }
}
