import { attempt, useApp } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { backUpNow } from './actions.ts';
import { RecoveryDialog } from './recovery.tsx';

/** What backups offer on every screen, a packet's too. */
export function BackupsEverywhere() {
  const study = useApp((state) => state.study?.path);
  useActions([
    study !== undefined && { name: 'Back up now', run: () => attempt(() => backUpNow(study)) },
  ]);
  return <RecoveryDialog />;
}
