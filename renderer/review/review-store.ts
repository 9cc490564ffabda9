import { create } from 'zustand';
import type { Visibility } from '../../core/contract/review.ts';
import type { ErrorKind } from '../../core/model/reference.ts';
import type { CaseList } from '../../core/review/cases.ts';
import { showScreen } from '../app/actions.ts';
import { useApp } from '../app/store.ts';

export interface ErrorFilter {
  judge: string;
  question: string;
  kind?: ErrorKind;
  /** Null is "no cause yet". */
  cause?: string | null;
  /** The item whose error is on screen. By default, the list's first. */
  item?: string;
}

interface ReviewState {
  /** The overview holds only counts, so nobody is unblinded by passing through it. */
  view: 'overview' | 'cases' | 'errors';
  visibility: Visibility;
  list: CaseList;
  /** The case to open. By default, the first open case. */
  item: string | undefined;
  errors: ErrorFilter | null;
}

const FRESH: ReviewState = {
  view: 'overview',
  // Verdicts start hidden, since a reference that was decided with a judge in view is no fair test
  // of that judge.
  visibility: { anonymous: false, judges: false },
  list: 'all',
  item: undefined,
  errors: null,
};

export const useReview = create<ReviewState>(() => FRESH);

// One person's choice to see the labels must never carry over to the next.
useApp.subscribe((now, before) => {
  if (now.rater !== before.rater || now.study?.path !== before.study?.path) {
    useReview.setState(FRESH);
  }
});

export function showOverview(): void {
  useReview.setState({ view: 'overview' });
}

export function showCases(list: CaseList): void {
  useReview.setState({ view: 'cases', list, item: undefined });
}

/** Opens a case in Review, from any screen. */
export function showCase(item: string): void {
  useReview.setState({ view: 'cases', list: 'all', item });
  showScreen('review');
}

export function showErrors(errors: ErrorFilter): void {
  useReview.setState({ view: 'errors', errors });
}

export function toggleReveal(part: keyof Visibility): void {
  useReview.setState(({ visibility }) => ({
    visibility: { ...visibility, [part]: !visibility[part] },
  }));
}
