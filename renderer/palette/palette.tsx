import { useState } from 'react';
import { appActions } from '../app/commands.ts';
import { SCREENS, showDialog, useApp } from '../app/store.ts';
import { searchLibrary } from '../library/library-store.ts';
import { type Choice, Picker } from './picker.tsx';
import { TRAJECTORIES, trajectoryChoice, useFoundRows } from './trajectory-choices.ts';
import { useOfferedActions } from './use-actions.ts';

const TRAJECTORIES_OFFERED = 6;

function useTrajectories(typed: string): Choice[] {
  // A packet has no Library.
  const isSought = useApp(({ study }) => study?.packetFor === null) && typed !== '';
  const hasRater = useApp(({ rater }) => rater !== null);
  const rows = useFoundRows(typed, TRAJECTORIES_OFFERED, isSought && hasRater);
  if (!isSought) return [];
  return [
    {
      group: TRAJECTORIES,
      name: `Search the Library for “${typed}”`,
      run: () => searchLibrary(typed),
    },
    ...rows.map((row, index) => trajectoryChoice(row, () => searchLibrary(typed, index))),
  ];
}

function useChoices(): Choice[] {
  const { study, screen } = useApp();
  const group = (study && SCREENS.find(({ id }) => id === screen)?.name) ?? 'Start';
  return [...useOfferedActions().map((action) => ({ ...action, group })), ...appActions()];
}

export function Palette() {
  const choices = useChoices();
  const [typed, setTyped] = useState('');
  return (
    <Picker
      title="Search or run a command"
      choices={choices}
      extras={useTrajectories(typed.trim())}
      onType={setTyped}
      onClose={() => showDialog(null)}
    />
  );
}
