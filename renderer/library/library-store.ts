import { create } from 'zustand';
import type { LibraryFilter } from '../../core/contract/library.ts';
import { useApp } from '../app/store.ts';

interface LibraryState {
  filter: Omit<LibraryFilter, 'items'>;
  /** The trajectories behind a figure of a report. */
  selection: { title: string; items: string[] } | null;
  /** The user chose to see labels and verdicts on what they have not labelled. */
  reveal: boolean;
  /** The highlighted row, and whether it is open in the reader. */
  row: number;
  reading: boolean;
}

const FRESH: LibraryState = { filter: {}, selection: null, reveal: false, row: 0, reading: false };

export const useLibrary = create<LibraryState>(() => FRESH);

// One rater's choice to unblind themselves must never carry over to the next.
useApp.subscribe((now, before) => {
  const view = ({ study, rater }: typeof now) => [study?.path, study?.mode, rater].join('\n');
  if (view(now) !== view(before)) useLibrary.setState(FRESH);
});

export function setFilter(changes: LibraryState['filter']): void {
  useLibrary.setState(({ filter }) => ({ filter: { ...filter, ...changes }, row: 0 }));
}

/** Lists these trajectories in the Library, with a way back to the report. */
export function openSelection(title: string, items: string[]): void {
  useLibrary.setState({ filter: {}, selection: { title, items }, row: 0, reading: false });
  useApp.setState({ screen: 'library' });
}
