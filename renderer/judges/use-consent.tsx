import { useState } from 'react';
import type { JudgeDefinition } from '../../core/judges/definition.ts';
import type { HostStatus } from '../../core/models/endpoint.ts';
import { attempt, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { HostDialog } from './host-dialog.tsx';

/** `withConsent` runs the work once every host of the definition is allowed. Draw `dialog`. */
export function useConsent() {
  const { path: study } = useStudy();
  const [asking, setAsking] = useState<{ host: HostStatus; onAllowed: () => void } | null>(null);

  function withConsent(definition: JudgeDefinition, work: () => Promise<unknown>): void {
    setAsking(null);
    void attempt(async () => {
      const { hosts } = await call('judge.check', { study, definition });
      const host = hosts.find(({ allowed }) => !allowed);
      if (host) setAsking({ host, onAllowed: () => withConsent(definition, work) });
      else await work();
    });
  }

  return {
    withConsent,
    dialog: asking && <HostDialog {...asking} onClose={() => setAsking(null)} />,
  };
}
