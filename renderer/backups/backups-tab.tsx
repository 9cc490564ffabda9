import { useState } from 'react';
import type { Backup } from '../../core/contract/backups.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { moment } from '../ui/moment.ts';
import { useBusy } from '../ui/use-busy.ts';
import { backUpNow, restoreBackup } from './actions.ts';
import { BackupList, contentsOf } from './backup-list.tsx';
import { CheckSection } from './check-section.tsx';

function RestoreDialog({ backup, onClose }: { backup: Backup; onClose: () => void }) {
  const { path, raters } = useStudy();
  const [isBusy, run] = useBusy();
  const labels = raters.reduce((sum, rater) => sum + rater.labels + rater.decisions, 0);
  return (
    <Dialog
      title="Restore this backup?"
      onClose={onClose}
      onSubmit={() => run(() => restoreBackup(path, backup))}
    >
      <p>
        The study goes back to how it was on {moment(backup.takenAt)}: {contentsOf(backup)}.
      </p>
      <p className="muted">
        Nothing is deleted. The present file, with its {counted(labels, 'label')}, stays in the same
        folder with “before restore” added to its name, and opens like any study.
      </p>
      <footer>
        <Button data-autofocus disabled={isBusy} onClick={onClose}>
          Cancel
        </Button>
        <Button look="primary" type="submit" aria-disabled={isBusy}>
          {isBusy ? 'Restoring…' : 'Restore'}
        </Button>
      </footer>
    </Dialog>
  );
}

export function BackupsTab() {
  const { path: study } = useStudy();
  const { data, error } = useCall('backups.list', { study });
  const problem = useCall('backups.problem', { study }).data ?? error;
  const [chosen, setChosen] = useState<Backup | null>(null);
  const [isBusy, run] = useBusy();
  const newest = data?.backups[0];
  useActions([newest && { name: 'Restore the newest backup…', run: () => setChosen(newest) }]);

  return (
    <div className="study-columns">
      <section className="backups-part">
        <header className="row">
          <h2 className="spacer">Backups</h2>
          <Button look="primary" aria-disabled={isBusy} onClick={() => run(() => backUpNow(study))}>
            {isBusy ? 'Backing up…' : 'Back up now'}
          </Button>
        </header>
        <p className="muted">
          While you work, Concord copies the study about every 15 minutes and verifies each copy. It
          keeps the latest few, and one for each recent day and week.
        </p>
        {problem && <Banner tone="warning">{problem.message}</Banner>}
        {data && !newest && <Banner>None yet. The first is made a minute after opening.</Banner>}
        {data && newest && (
          <>
            <BackupList backups={data.backups} verb="Restore…" onChoose={setChosen} />
            <small className="muted">
              They are in {data.folder}. They will not survive the loss of this computer, so copy
              the study elsewhere too.
            </small>
          </>
        )}
      </section>
      <CheckSection study={study} />
      {chosen && <RestoreDialog backup={chosen} onClose={() => setChosen(null)} />}
    </div>
  );
}
