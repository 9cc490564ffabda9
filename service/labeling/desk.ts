import type { Move, Seat } from '../../core/contract/labeling.ts';
import { ConcordError } from '../../core/errors.ts';
import { HAND_PICKED_QUEUE } from '../../core/study.ts';
import type { Connection } from '../../db/connection.ts';
import { recordExposure } from '../../db/exposures.ts';
import { readPracticeAnswer } from '../../db/gold.ts';
import { type ItemRef, itemByKey, requireItem } from '../../db/items.ts';
import { type Holder, latestUndoable, readEvents, readStanding } from '../../db/labels.ts';
import { progressIn } from '../../db/progress.ts';
import { hasQueue, offeredQueues } from '../../db/queues.ts';
import {
  alongPath,
  nextInQueue,
  readSeat,
  type SeatRow,
  saveSeat,
  type Turn,
} from '../../db/seats.ts';
import { viewItem } from '../library/item-view.ts';
import { Viewer } from '../library/viewer.ts';
import { answersTo, mainQuestion } from '../plans/main-question.ts';

const WAITING = ['open', 'conflict'];

/** Keeps one rater's place in the study's queues. Use it inside a write. */
export class Desk {
  readonly viewer: Viewer;
  private readonly db: Connection;
  private seat: SeatRow;

  constructor(db: Connection, rater: string) {
    this.db = db;
    this.viewer = new Viewer(db, rater);
    this.seat = readSeat(db, rater);
  }

  /** A rater with no item is served one, since an import may have brought more. */
  view(): Seat {
    if (this.seat.item === null) this.serve(WAITING);
    const { queue: id, rater, item: key, role, via } = this.seat;
    const offered = offeredQueues(this.db, rater);
    const queues = offered.map(({ planned: _, ...queue }) => queue);
    const queue = queues.find((known) => known.id === id);
    if (!queue) throw new ConcordError('not-found', `${rater} has no queue to label here.`);
    const item = key === null ? undefined : itemByKey(this.db, key);
    // The end comes only once every plan is through, so it accounts for the skips in all of them.
    const plans = offered.flatMap((each) => (each.planned ? each.id : []));
    const counted = key === null && plans.includes(id) ? plans : [id];
    return {
      queue: { ...queue, ...this.progressIn(counted) },
      queues,
      item: item ? viewItem(this.viewer, item, 'label', role) : null,
      handPicked: item !== undefined && via === HAND_PICKED_QUEUE,
      practice: item && role === 'practice' ? this.feedbackOn(item) : null,
      canUndo: latestUndoable(this.db, rater) !== undefined,
    };
  }

  move(to: Move): void {
    const { rater } = this.seat;
    if (to === 'next') this.serve(WAITING);
    else if (to === 'skipped') this.serve(['skipped']);
    else if (to === 'back' || to === 'forward') {
      const holder = alongPath(this.db, this.seat, to);
      if (holder) this.visit(holder);
      else if (to === 'forward') this.serve(WAITING);
    } else if ('item' in to) {
      this.visit({ item: this.withTranscript(to.item).key, rater, role: 'rating' });
    } else if (offeredQueues(this.db, rater).some(({ id }) => id === to.queue)) {
      this.seat = { ...this.seat, queue: to.queue, cursor: 0 };
      this.take(nextInQueue(this.db, this.seat, WAITING));
    } else throw new ConcordError('not-found', `The study has no queue "${to.queue}".`);
  }

  /** After a label or a skip: a rater who is going over their skips carries on with those. */
  moveOn(wasSkipped: boolean): void {
    const past = { ...this.seat, cursor: this.seat.cursor + 1 };
    const skipped = wasSkipped ? nextInQueue(this.db, past, ['skipped']) : undefined;
    const goingOver = skipped && skipped.position >= past.cursor;
    if (!goingOver || nextInQueue(this.db, this.seat, WAITING)) this.serve(WAITING);
    else this.take(skipped);
  }

  /** An item that still waits, and cannot be skipped, comes round again after the rest. */
  passOver(item: ItemRef): void {
    const due = nextInQueue(this.db, this.seat, WAITING);
    if (due?.item === item.key) this.seat = { ...this.seat, cursor: due.position + 1 };
  }

  visit(holder: Holder): void {
    const { item, role } = holder;
    if (!this.isAt(holder)) this.sit({ item, role, via: this.queueOf(holder) });
  }

  /** The window is never told that an item is a repeat, so only the seat knows the role. */
  holderOf({ key }: ItemRef): Holder {
    const { rater, item, role } = this.seat;
    return { item: key, rater, role: key === item ? role : 'rating' };
  }

  /** How the rater came to an item: by the queue that first brought it, or by their own choice. */
  queueOf(holder: Holder): string {
    // A skip can outlive its queue, since only labels keep one from being removed.
    const earlier = readEvents(this.db, holder).find(
      ({ action, queue }) => queue !== null && (action === 'label' || hasQueue(this.db, queue)),
    )?.queue;
    // Another queue that serves a label again, as after a change of rubric, did not select it.
    if (this.isAt(holder)) {
      const isLabelled = readStanding(this.db, holder).state === 'labelled';
      return (isLabelled ? earlier : undefined) ?? this.seat.via;
    }
    if (earlier) return earlier;
    const due = nextInQueue(this.db, this.seat, WAITING)?.item === holder.item;
    return due ? this.seat.queue : HAND_PICKED_QUEUE;
  }

  withTranscript(id: string): ItemRef {
    const item = requireItem(this.db, id);
    if (item.stepCount !== null) return item;
    throw new ConcordError('invalid-request', `${id} has no transcript to label.`);
  }

  private progressIn(queues: string[]) {
    const { total, done, skipped } = progressIn(this.db, this.seat.rater, queues);
    return { total, labelled: done, skipped };
  }

  private feedbackOn(item: ItemRef): Seat['practice'] {
    const { state, askAgain } = readStanding(this.db, this.holderOf(item));
    const isDone = state === 'labelled' && askAgain.length === 0;
    const known = readPracticeAnswer(this.db, item.key);
    const isKnown = known !== undefined && answersTo(mainQuestion(this.db), known).length > 0;
    if (!isKnown || !isDone) return { answer: null, isKnown };
    recordExposure(this.db, item.key, this.seat.rater, 'labels');
    return { answer: known, isKnown };
  }

  private isAt({ item, role }: Holder): boolean {
    return item === this.seat.item && role === this.seat.role;
  }

  /** A rater who has finished one plan goes on to any other that they have a part in. */
  private serve(states: string[]): void {
    const next = nextInQueue(this.db, this.seat, states);
    const plans = next ? [] : offeredQueues(this.db, this.seat.rater).filter((q) => q.planned);
    if (plans.some(({ id }) => id === this.seat.queue)) {
      for (const { id: queue } of plans) {
        const turn = nextInQueue(this.db, { ...this.seat, queue, cursor: 0 }, states);
        if (!turn) continue;
        this.seat = { ...this.seat, queue };
        this.take(turn);
        return;
      }
    }
    this.take(next);
  }

  private take(turn: Turn | undefined): void {
    this.sit({
      item: turn?.item ?? null,
      role: turn?.role ?? 'rating',
      cursor: turn?.position ?? this.seat.cursor,
      via: this.seat.queue,
    });
  }

  private sit(changes: Partial<SeatRow>): void {
    this.seat = { ...this.seat, ...changes };
    saveSeat(this.db, this.seat);
  }
}
