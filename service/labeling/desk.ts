import type { Move, Seat } from '../../core/contract/labeling.ts';
import { ConcordError } from '../../core/errors.ts';
import { HAND_PICKED_QUEUE } from '../../core/study.ts';
import type { Connection } from '../../db/connection.ts';
import { type ItemRef, itemByKey, requireItem } from '../../db/items.ts';
import { latestUndoable, readEvents } from '../../db/labels.ts';
import {
  alongPath,
  nextInQueue,
  offeredQueues,
  queueProgress,
  readSeat,
  type SeatRow,
  saveSeat,
} from '../../db/queues.ts';
import { viewItem } from '../library/item-view.ts';
import { Viewer } from '../library/viewer.ts';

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
    const { queue: id, rater, item: key, via } = this.seat;
    const queues = offeredQueues(this.db);
    const queue = queues.find((known) => known.id === id);
    if (!queue) throw new ConcordError('not-found', `The study has no queue "${id}".`);
    const item = key === null ? undefined : itemByKey(this.db, key);
    return {
      queue: { ...queue, ...queueProgress(this.db, id, rater) },
      queues,
      item: item ? viewItem(this.viewer, item, 'label') : null,
      handPicked: item !== undefined && via === HAND_PICKED_QUEUE,
      canUndo: latestUndoable(this.db, rater) !== undefined,
    };
  }

  move(to: Move): void {
    if (to === 'next') this.serve(WAITING);
    else if (to === 'skipped') this.serve(['skipped']);
    else if (to === 'back' || to === 'forward') {
      const item = alongPath(this.db, this.seat, to);
      if (item !== undefined) this.visit(item);
      else if (to === 'forward') this.serve(WAITING);
    } else if ('item' in to) this.visit(this.withTranscript(to.item).key);
    else if (offeredQueues(this.db).some(({ id }) => id === to.queue)) {
      this.seat = { ...this.seat, queue: to.queue, cursor: 0 };
      this.serve(WAITING);
    } else throw new ConcordError('not-found', `The study has no queue "${to.queue}".`);
  }

  /** After a label or a skip: a rater who is going over their skips carries on with those. */
  moveOn(wasSkipped: boolean): void {
    const past = { ...this.seat, cursor: this.seat.cursor + 1 };
    const skipped = wasSkipped ? nextInQueue(this.db, past, ['skipped']) : undefined;
    const goingOver = skipped && skipped.position >= past.cursor;
    if (!goingOver || nextInQueue(this.db, this.seat, WAITING)) this.serve(WAITING);
    else this.sit({ item: skipped.item, cursor: skipped.position, via: this.seat.queue });
  }

  visit(item: number): void {
    if (item !== this.seat.item) this.sit({ item, via: this.queueOf(item) });
  }

  /** How the rater came to an item: by the queue that first brought it, or by their own choice. */
  queueOf(item: number): string {
    if (item === this.seat.item) return this.seat.via;
    const events = readEvents(this.db, { item, rater: this.seat.rater, role: 'rating' });
    const earlier = events.find((event) => event.queue !== null)?.queue;
    if (earlier) return earlier;
    const due = nextInQueue(this.db, this.seat, WAITING)?.item === item;
    return due ? this.seat.queue : HAND_PICKED_QUEUE;
  }

  withTranscript(id: string): ItemRef {
    const item = requireItem(this.db, id);
    if (item.stepCount !== null) return item;
    throw new ConcordError('invalid-request', `${id} has no transcript to label.`);
  }

  private serve(states: string[]): void {
    const next = nextInQueue(this.db, this.seat, states);
    this.sit({
      item: next?.item ?? null,
      cursor: next?.position ?? this.seat.cursor,
      via: this.seat.queue,
    });
  }

  private sit(changes: Partial<SeatRow>): void {
    this.seat = { ...this.seat, ...changes };
    saveSeat(this.db, this.seat);
  }
}
