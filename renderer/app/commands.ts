import type { Command } from '../../core/host.ts';
import {
  chooseLogs,
  chooseStudy,
  enterStudy,
  exportStudy,
  openExample,
  openStudy,
  showScreen,
} from './actions.ts';
import { attempt, showDialog } from './store.ts';

const ACTIONS: Record<Exclude<Command['name'], 'open-path'>, () => unknown> = {
  'new-study': () => showDialog({ name: 'new-study' }),
  'open-study': chooseStudy,
  'open-example': openExample,
  'close-study': () => enterStudy(null),
  'import-files': () => chooseLogs('files'),
  'import-folder': () => chooseLogs('folder'),
  'export-trajectories': () => exportStudy('trajectories'),
  'export-labels': () => exportStudy('labels'),
  'show-library': () => showScreen('library'),
  'show-label': () => showScreen('label'),
  'show-reports': () => showScreen('reports'),
  'show-study': () => showScreen('study'),
  'switch-rater': () => showDialog({ name: 'rater' }),
  'show-keys': () => showDialog({ name: 'keys' }),
};

export function runCommand(command: Command): void {
  void attempt(async () =>
    command.name === 'open-path' ? openStudy(command.path) : ACTIONS[command.name](),
  );
}

/** An event handler that does what the menu item of that name does. */
export function command(name: keyof typeof ACTIONS): () => void {
  return () => runCommand({ name });
}
