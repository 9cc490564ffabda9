import { createStore } from 'zustand';
import type { Client } from '../../core/contract/index.ts';
import type { Move, Seat } from '../../core/contract/labeling.ts';
import { messageOf } from '../../core/errors.ts';
import { EMPTY_LABEL, type LabelContent } from '../../core/label.ts';
import { ActiveClock } from './active-clock.ts';

export interface SessionState {
  seat: Seat | null;
  /** What is on screen. Only a reply from the service ever replaces it with another item's. */
  content: LabelContent;
  /** False while a submitted label is on show. */
  editing: boolean;
  /** `saved` only once the service has committed all that is on screen. */
  save: 'saved' | 'saving' | 'failed';
  error: string | null;
  /** A call that changes the item is under way, so keys would land on the wrong one. */
  busy: boolean;
  step: number;
  question: string | null;
}

/** One rater at work in one study: what is on screen, and how it gets to the service. */
export class LabelSession {
  readonly store = createStore<SessionState>(() => ({
    seat: null,
    content: EMPTY_LABEL,
    editing: false,
    save: 'saved',
    error: null,
    busy: false,
    step: 1,
    question: null,
  }));
  readonly clock = new ActiveClock();
  private readonly call: Client;
  private readonly who: { study: string; rater: string };
  private earlierEdits: LabelContent[] = [];
  private draftIsStale = false;
  private draftWrite: Promise<void> | null = null;
  private failedAction: (() => Promise<void>) | null = null;

  constructor(call: Client, who: { study: string; rater: string }) {
    this.call = call;
    this.who = who;
  }

  load(): Promise<void> {
    return this.act(() => this.call('label.seat', this.who));
  }

  move(to: Move): Promise<void> {
    return this.act(() => this.call('label.move', { ...this.who, to }));
  }

  skip(): Promise<void> {
    return this.act(() => this.call('label.skip', this.onItem()));
  }

  submit(): Promise<void> {
    return this.act(() => this.call('label.submit', this.work()));
  }

  /** Leaves a revision unmade. */
  discard(): Promise<void> {
    return this.act(() => this.call('label.discardDraft', this.onItem()));
  }

  /** Takes back the last change on screen. If there is none, true means that a label or skip went. */
  async undo(): Promise<boolean> {
    const { busy, seat } = this.store.getState();
    const earlier = busy ? undefined : this.earlierEdits.pop();
    if (earlier) this.replaceContent(earlier);
    if (busy || earlier || !seat?.canUndo) return false;
    await this.act(() => this.call('label.undo', this.who));
    // The draft that came back is the label itself, which a further undo should not wipe.
    this.earlierEdits = [];
    return this.store.getState().error === null;
  }

  /** Typing passes `undoable: false`, since a text field has an undo of its own. */
  edit(changes: Partial<LabelContent>, { undoable = true } = {}): void {
    const { content, busy, editing } = this.store.getState();
    if (busy || !editing) return;
    if (undoable) this.earlierEdits.push(content);
    this.replaceContent({ ...content, ...changes });
  }

  revise(): void {
    if (this.store.getState().seat?.item) this.store.setState({ editing: true });
  }

  /** A flag on a submitted label is submitted at once. */
  async toggleFlag(): Promise<void> {
    const { content, editing } = this.store.getState();
    const flagged = !content.flagged;
    if (editing) this.edit({ flagged });
    else {
      await this.act(() =>
        this.call('label.submit', { ...this.work(), content: { ...content, flagged } }),
      );
    }
  }

  async retry(): Promise<void> {
    await (this.failedAction?.() ?? this.load());
  }

  /** Resolves once the draft on screen is committed, and rejects if it cannot be. */
  flush(): Promise<void> {
    if (this.draftIsStale) this.draftWrite ??= this.writeDraft();
    return this.draftWrite ?? Promise.resolve();
  }

  /** For a page that is closing, and cannot wait for an earlier write to come back. */
  flushNow(): void {
    if (this.draftIsStale) this.call('label.saveDraft', this.work()).catch(() => {});
  }

  /** One write at a time, and always of the newest content. */
  private async writeDraft(): Promise<void> {
    try {
      while (this.draftIsStale) {
        this.draftIsStale = false;
        await this.call('label.saveDraft', this.work());
      }
      if (!this.store.getState().busy) this.store.setState({ save: 'saved', error: null });
    } catch (error) {
      this.draftIsStale = true;
      this.store.setState({ save: 'failed', error: messageOf(error) });
      throw error;
    } finally {
      this.draftWrite = null;
    }
  }

  private replaceContent(content: LabelContent): void {
    this.draftIsStale = true;
    this.failedAction = null;
    this.store.setState({ content, save: 'saving' });
    // The failure is already on screen.
    this.flush().catch(() => {});
  }

  private async act(request: () => Promise<Seat>): Promise<void> {
    if (this.store.getState().busy) return;
    this.store.setState({ busy: true, save: 'saving' });
    try {
      await this.flush();
      this.show(await request());
    } catch (error) {
      this.failedAction = () => this.act(request);
      this.store.setState({ busy: false, error: messageOf(error), save: 'failed' });
    }
  }

  private show(seat: Seat): void {
    const own = seat.item?.own;
    const [askedAgain = null] = own?.askAgain ?? [];
    const isDone = own?.state === 'labelled' && own.draft === null && askedAgain === null;
    const isSameItem = seat.item?.id === this.store.getState().seat?.item?.id;
    // A draft from before is one change to undo, so that undo never reaches past it to another item.
    this.earlierEdits = own?.draft ? [own.label ?? EMPTY_LABEL] : [];
    this.failedAction = null;
    this.clock.restart(own?.activeMs ?? 0);
    this.store.setState({
      seat,
      content: own?.draft ?? own?.label ?? EMPTY_LABEL,
      editing: own !== undefined && !isDone,
      save: 'saved',
      error: null,
      busy: false,
      question: askedAgain,
      ...(!isSameItem && { step: 1 }),
    });
  }

  private onItem() {
    return { ...this.who, item: this.store.getState().seat?.item?.id ?? '' };
  }

  private work() {
    return {
      ...this.onItem(),
      content: this.store.getState().content,
      activeMs: this.clock.touch(),
    };
  }
}
