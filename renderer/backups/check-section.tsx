import { useState } from 'react';
import { CHECKS, isRepairable, type StudyCheck } from '../../core/contract/backups.ts';
import { call } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Pill } from '../ui/pill.tsx';
import { useBusy } from '../ui/use-busy.ts';

const STATES = {
  passed: <Pill tone="good">✓ Sound</Pill>,
  failed: <Pill tone="danger">✕ Faulty</Pill>,
  skipped: <Pill>Not checked</Pill>,
};

export function CheckSection({ study }: { study: string }) {
  const [found, setFound] = useState<StudyCheck | null>(null);
  const [isBusy, run] = useBusy();
  const check = async () => setFound(await call('backups.check', { study }));
  async function repair(): Promise<void> {
    await call('backups.repair', { study });
    await check();
  }
  useActions([{ name: 'Check the study’s file', run: () => run(check) }]);

  return (
    <section className="backups-part" aria-label="Check">
      <header className="row">
        <h2 className="spacer">Check the file</h2>
        <Button aria-disabled={isBusy} onClick={() => run(check)}>
          {isBusy ? 'Checking…' : 'Check now'}
        </Button>
      </header>
      <p className="muted">
        Reads the whole study for damage, and changes nothing. It is worth doing before you publish,
        or after a disk has given trouble.
      </p>
      <ul className="backup-list" aria-live="polite">
        {found?.checks.map(({ name, state, faults }) => (
          <li className="row" key={name}>
            <p className="spacer">
              {CHECKS[name]}
              {faults.length > 0 && (
                <small className="muted" dir="auto">
                  {faults.join('. ')}
                </small>
              )}
            </p>
            {STATES[state]}
          </li>
        ))}
      </ul>
      {found?.checks.some(isRepairable) ? (
        <Banner tone="warning" action={<Button onClick={() => run(repair)}>Repair</Button>}>
          The current labels and the search index can be rebuilt from the rest of the file.
        </Banner>
      ) : (
        found?.ok === false && (
          <Banner tone="danger">
            Restore a backup, which keeps this file too. A damaged transcript or image is also
            mended by importing its log again.
          </Banner>
        )
      )}
    </section>
  );
}
