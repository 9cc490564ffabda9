import { useState } from 'react';
import { warnOfSharedPlace } from '../../core/exchange/describe.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';

/** Has the service exchange with the shared folder, and shows only when something is wrong. */
export function ExchangeWarning() {
  const { path: study, packetFor } = useStudy();
  const { data: status } = useCall('exchange.watch', { study });
  const [dismissed, setDismissed] = useState<string[]>([]);
  const round = status?.lastRound;
  const refused = round?.ok && round.value.files.find(({ state }) => state === 'refused');
  const meanwhile =
    packetFor === null ? '' : ' Your labels are saved here, and go when it is back.';
  const warning = [
    status?.studyIsIn && warnOfSharedPlace(status.studyIsIn),
    round?.ok === false && round.error.message + meanwhile,
    refused && `“${refused.name}” in the shared folder was not merged. ${refused.reason}`,
  ].find((text) => text && !dismissed.includes(text));
  if (!warning) return null;
  return (
    <Banner
      tone="warning"
      action={<Button onClick={() => setDismissed([...dismissed, warning])}>Dismiss</Button>}
    >
      {warning}
    </Banner>
  );
}
