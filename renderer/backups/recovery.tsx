import { useEffect } from 'react';
import { useApp } from '../app/store.ts';
import { useCall } from '../client.ts';
import { host } from '../host/index.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useBusy } from '../ui/use-busy.ts';
import { abandonStudy, carryOnIn, restoreBackup } from './actions.ts';
import { BackupList } from './backup-list.tsx';
import { dismissTrouble, type Trouble, useTrouble } from './trouble.ts';

function titleOf({ problem }: Trouble): string {
  if (problem.code === 'damaged') return 'This study is damaged';
  return problem.code === 'displaced'
    ? 'This study was moved or replaced'
    : 'This study is missing';
}

function Recovery({ study, problem }: Trouble) {
  const isOpen = useApp((state) => state.study?.path === study);
  const { data } = useCall('backups.list', { study });
  const [isBusy, run] = useBusy();
  const isDamaged = problem.code === 'damaged';
  // The failed call's own notice would say the same again.
  useEffect(() => {
    if (data) useApp.setState({ notice: null });
  }, [data]);

  async function find(): Promise<void> {
    const path = await host.chooseStudy();
    if (path !== null) await carryOnIn(path, study);
  }

  return (
    <div className="recovery" aria-busy={isBusy}>
      <p role="alert">
        {problem.message}
        {isDamaged && ' The file is kept, whatever you choose.'}
        {isOpen && ' An unsaved label comes with you.'}
      </p>
      <div className="row">
        {!isDamaged && (
          <>
            <Button data-autofocus onClick={() => run(find)}>
              Find it elsewhere…
            </Button>
            <Button onClick={() => run(() => carryOnIn(study, study))}>Open it again</Button>
          </>
        )}
        {isOpen && <Button onClick={() => run(abandonStudy)}>Close without saving</Button>}
      </div>
      {data?.backups.length === 0 && <p className="muted">This computer has no backup of it.</p>}
      {data && data.backups.length > 0 && (
        <section>
          <h3 className="eyebrow">{isDamaged ? 'Restore a backup' : 'Or restore a backup'}</h3>
          <BackupList
            backups={data.backups}
            verb="Restore"
            disabled={isBusy}
            onChoose={(backup) => run(() => restoreBackup(study, backup))}
          />
        </section>
      )}
    </div>
  );
}

/** On the Start screen. */
export function RecoveryOffer() {
  const trouble = useTrouble((state) => state.trouble);
  if (!trouble) return null;
  return (
    <section className="card recovery-offer" aria-label={titleOf(trouble)}>
      <header className="row">
        <h2 className="spacer">{titleOf(trouble)}</h2>
        <Button look="quiet" onClick={dismissTrouble}>
          Not now
        </Button>
      </header>
      <Recovery {...trouble} />
    </section>
  );
}

/** Over any other screen. */
export function RecoveryDialog() {
  const trouble = useTrouble((state) => state.trouble);
  const isOnStart = useApp((state) => state.study === null);
  if (!trouble || isOnStart) return null;
  return (
    <Dialog title={titleOf(trouble)} onClose={dismissTrouble}>
      <Recovery {...trouble} />
    </Dialog>
  );
}
