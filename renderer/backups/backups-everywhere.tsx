import { useEffect } from 'react';
import { attempt, useApp } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { backUpNow } from './actions.ts';
import { RecoveryDialog } from './recovery.tsx';
import { raiseTrouble } from './trouble.ts';

/** Says once why the study's latest backup failed, if it did. */
function useBackupWarning(study: string | undefined): void {
  const enabled = study !== undefined;
  const { data: problem } = useCall('backups.problem', { study: study ?? '' }, { enabled });
  useEffect(() => {
    if (study === undefined || !problem) return;
    if (problem.code === 'displaced' || problem.code === 'damaged')
      raiseTrouble({ study, problem });
    else useApp.setState({ notice: { text: problem.message, isError: true } });
  }, [study, problem]);
}

/** What backups offer on every screen, a packet's too. */
export function BackupsEverywhere() {
  const study = useApp((state) => state.study?.path);
  useBackupWarning(study);
  useActions([
    study !== undefined && { name: 'Back up now', run: () => attempt(() => backUpNow(study)) },
  ]);
  return <RecoveryDialog />;
}
