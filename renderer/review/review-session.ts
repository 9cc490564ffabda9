import type { Params } from '../../core/contract/index.ts';
import type { LabelColumn, ReviewView } from '../../core/contract/review.ts';
import { FormSession } from '../labels/form-session.ts';
import { useReview } from './review-store.ts';

/** One adjudicator at work on a list of cases. */
export class ReviewSession extends FormSession<ReviewView> {
  /** Opens the case that the store names, or else the list's first open case. */
  load(): Promise<void> {
    const { item, list } = useReview.getState();
    const first = list === 'settled' ? 'next' : 'unsettled';
    return this.moveFrom(item, item === undefined ? first : 'here');
  }

  move(to: Params<'review.move'>['to']): Promise<void> {
    return this.moveFrom(this.store.getState().queueView?.item?.id, to);
  }

  /**
   * Copies a column's answers and evidence into the form. The adjudicator must write their own
   * reason.
   */
  take({ answers, evidence }: LabelColumn): void {
    const asked = this.store.getState().queueView?.item?.questions.map(({ id }) => id) ?? [];
    this.revise();
    this.edit({ answers: answers.filter(({ question }) => asked.includes(question)), evidence });
  }

  decide(): Promise<void> {
    const replaces = this.store.getState().queueView?.item?.decisions;
    return this.act(() =>
      this.call('review.decide', { ...this.setting(), ...this.work(), replaces }),
    );
  }

  keep({ id: column }: LabelColumn): Promise<void> {
    return this.act(() =>
      this.call('review.keep', { ...this.setting(), ...this.onItem(), column }),
    );
  }

  /** Abandons a revision that has not been submitted. */
  discard(): Promise<void> {
    return this.act(() =>
      this.call('review.discardDraft', { ...this.setting(), ...this.onItem() }),
    );
  }

  undoHere(): Promise<void> {
    return this.act(() => this.call('review.undo', { ...this.setting(), ...this.onItem() }));
  }

  protected saveDraft() {
    return this.call('review.saveDraft', this.work());
  }

  protected takeBack() {
    return this.call('review.undo', this.setting());
  }

  protected isDone({ item }: ReviewView): boolean {
    return item?.isSettled ?? false;
  }

  private moveFrom(item: string | undefined, to: Params<'review.move'>['to']): Promise<void> {
    return this.act(() => this.call('review.move', { ...this.setting(), item, to }));
  }

  private setting() {
    const { visibility, list } = useReview.getState();
    return { ...this.who, visibility, list };
  }
}
