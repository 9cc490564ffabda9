import { useState } from 'react';
import { Picker } from '../palette/picker.tsx';
import { trajectoryChoice, useFoundRows } from '../palette/trajectory-choices.ts';

const OFFERED = 30;

interface ExamplePickerProps {
  /** The ids of the trajectories that are examples of this option already. */
  taken: string[];
  onPick: (item: string) => void;
  onClose: () => void;
}

export function ExamplePicker({ taken, onPick, onClose }: ExamplePickerProps) {
  const [typed, setTyped] = useState('');
  const found = useFoundRows(typed.trim(), OFFERED)
    .filter(({ id, stepCount }) => stepCount && !taken.includes(id))
    .map((row) => trajectoryChoice(row, () => onPick(row.id)));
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
