import type { LibraryRow } from '../../core/contract/library.ts';
import { useApp } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useSettled } from '../ui/use-settled.ts';
import type { Choice } from './picker.tsx';

export const TRAJECTORIES = 'Trajectories';

/** Asks for no column, so that finding a trajectory shows nobody a label or a verdict. */
export function useFoundRows(typed: string, limit: number, enabled = true): LibraryRow[] {
  const study = useApp((state) => state.study?.path) ?? '';
  const rater = useApp((state) => state.rater) ?? '';
  const search = useSettled(typed);
  const params = { study, rater, query: { search }, columns: [], limit };
  const { data } = useCall('library.list', params, { enabled: enabled && search === typed });
  return search === typed ? (data?.rows ?? []) : [];
}

export function trajectoryChoice(row: LibraryRow, choose: () => void): Choice {
  const { run, task, trial, snippet, request } = row;
  return {
    group: TRAJECTORIES,
    name: [task, trial, run].filter(Boolean).join(' · '),
    detail: snippet ? snippet.before + snippet.match + snippet.after : request,
    run: choose,
  };
}
