import { useState } from 'react';
import { appActions } from '../app/commands.ts';
import { SCREENS, showDialog, useApp } from '../app/store.ts';
import { useCall } from '../client.ts';
import { searchLibrary } from '../library/library-store.ts';
import { useSettled } from '../ui/use-settled.ts';
import { type Choice, Picker } from './picker.tsx';
import { offeredActions } from './use-actions.ts';

const TRAJECTORIES_OFFERED = 6;

/** Asks for no column, so that finding a trajectory here shows a blind rater nothing. */
function useTrajectories(typed: string): Choice[] {
  // A packet has no Library.
  const study = useApp(({ study }) => (study?.packetFor === null ? study.path : undefined));
  const rater = useApp((state) => state.rater);
  const search = useSettled(typed);
  const { data } = useCall(
    'library.list',
    {
      study: study ?? '',
      rater: rater ?? '',
      filter: { search },
      columns: [],
      limit: TRAJECTORIES_OFFERED,
    },
    { enabled: !!study && !!rater && search !== '' },
  );
  if (!study || typed === '') return [];
  const group = 'Trajectories';
  const rows = search === typed ? (data?.rows ?? []) : [];
  return [
    { group, name: `Search the Library for “${typed}”`, run: () => searchLibrary(typed) },
    ...rows.map(({ run, task, trial, snippet, request }, row) => ({
      group,
      name: [task, trial, run].filter(Boolean).join(' · '),
      detail: snippet ? snippet.before + snippet.match + snippet.after : request,
      run: () => searchLibrary(typed, row),
    })),
  ];
}

function currentChoices(): Choice[] {
  const { study, screen } = useApp.getState();
  const group = (study && SCREENS.find(({ id }) => id === screen)?.name) ?? 'Start';
  return [...offeredActions().map((action) => ({ ...action, group })), ...appActions()];
}

export function Palette() {
  const [choices] = useState(currentChoices);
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
