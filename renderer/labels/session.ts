import type { Move, QueueView } from '../../core/contract/labels.ts';
import { FormSession } from './form-session.ts';

/** One rater at work in their queue. */
export class LabelSession extends FormSession<QueueView> {
  load(): Promise<void> {
    return this.act(() => this.call('label.current', this.who));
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

  /** Abandons a revision that has not been submitted. */
  discard(): Promise<void> {
    return this.act(() => this.call('label.discardDraft', this.onItem()));
  }

  voidAsSlip(reason: string): Promise<void> {
    return this.act(() => this.call('label.void', { ...this.onItem(), reason }));
  }

  /** Undoes the voiding of this item's label. */
  restore(): Promise<void> {
    return this.act(() => this.call('label.undo', this.onItem()));
  }

  /** If the trajectory was removed meanwhile, nothing can be saved on it, so the rater moves on. */
  override async retry(): Promise<void> {
    const item = this.store.getState().queueView?.item?.id;
    const isRemoved =
      item !== undefined &&
      (await this.call('label.hasItem', { ...this.who, item }).then(
        (has) => !has,
        () => false,
      ));
    if (isRemoved) this.dropUnsaved();
    await super.retry();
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

  protected override onItem() {
    return { ...super.onItem(), view: this.store.getState().queueView?.view };
  }

  protected saveDraft() {
    return this.call('label.saveDraft', this.work());
  }

  protected takeBack() {
    return this.call('label.undo', this.who);
  }

  protected isDone({ item }: QueueView): boolean {
    return item?.own.state === 'labelled' && item.own.askAgain.length === 0;
  }
}
