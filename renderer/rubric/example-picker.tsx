import { useState } from 'react';
import { useApp, useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Picker } from '../palette/picker.tsx';
import { useSettled } from '../ui/use-settled.ts';

const OFFERED = 30;

interface ExamplePickerProps {
  /** The ids of the trajectories that are examples of this option already. */
  taken: string[];
  onPick: (item: string) => void;
  onClose: () => void;
}

/** Asks for no column, so that choosing an example shows nobody a label or a verdict. */
export function ExamplePicker({ taken, onPick, onClose }: ExamplePickerProps) {
  const [typed, setTyped] = useState('');
  const search = useSettled(typed.trim());
  const rater = useApp((state) => state.rater) ?? '';
  const params = { study: useStudy().path, rater, filter: { search }, columns: [], limit: OFFERED };
  const { data } = useCall('library.list', params);
  const rows = search === typed.trim() ? (data?.rows ?? []) : [];
  const found = rows
    .filter(({ id, stepCount }) => stepCount && !taken.includes(id))
    .map(({ id, run, task, trial, snippet, request }) => ({
      group: 'Trajectories',
      name: [task, trial, run].filter(Boolean).join(' · '),
      detail: snippet ? snippet.before + snippet.match + snippet.after : request,
      run: () => onPick(id),
    }));
  return (
    <Picker
      title="Find a trajectory by its name or its text"
      choices={[]}
      extras={found}
      onType={setTyped}
      onClose={onClose}
    />
  );
}
