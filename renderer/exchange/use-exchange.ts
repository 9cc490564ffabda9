import { useQuery } from '@tanstack/react-query';
import { reloadStudy } from '../app/actions.ts';
import { useStudy } from '../app/store.ts';
import { call, refresh, useCall } from '../client.ts';

const ROUND_EVERY_MS = 15_000;

async function runRound(study: string) {
  const round = await call('exchange.run', { study });
  if (round.received > 0) {
    void reloadStudy();
    void refresh();
  }
  return round;
}

/** While anything on screen uses this, the study exchanges with its shared folder, if it has one. */
export function useExchange() {
  const { path: study } = useStudy();
  const { data: setting } = useCall('exchange.get', { study });
  const round = useQuery({
    queryKey: ['round', study, setting?.folder],
    queryFn: () => runRound(study),
    enabled: Boolean(setting?.folder),
    // Only the clock starts a round, so that no screen's refresh waits on a slow drive.
    staleTime: 'static',
    refetchInterval: ROUND_EVERY_MS,
    refetchIntervalInBackground: true,
  });
  return { setting, round };
}
