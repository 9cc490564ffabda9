import { useState } from 'react';
import { warnOfSharedPlace } from '../../core/exchange/describe.ts';
import { useStudy } from '../app/store.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { useExchange } from './use-exchange.ts';
import './exchange.css';

/** Keeps the exchange going on every screen, and shows only when something is wrong. */
export function ExchangeWatcher() {
  const { packetFor } = useStudy();
  const { setting, round } = useExchange();
  const [dismissed, setDismissed] = useState<string[]>([]);
  const refused = round.data?.files.find(({ state }) => state === 'refused');
  const meanwhile =
    packetFor === null ? '' : ' Your labels are saved here, and go when it is back.';
  const warning = [
    setting?.studyIsIn && warnOfSharedPlace(setting.studyIsIn),
    round.error && round.error.message + meanwhile,
    refused && `“${refused.name}” in the shared folder was not merged. ${refused.reason}`,
  ].find((text) => text && !dismissed.includes(text));
  if (!warning) return null;
  return (
    <div className="exchange-warning">
      <Banner
        tone="warning"
        action={<Button onClick={() => setDismissed([...dismissed, warning])}>Dismiss</Button>}
      >
        {warning}
      </Banner>
    </div>
  );
}
