import { host } from '../host/index.ts';
import { Banner } from '../ui/banner.tsx';
import { useConnection } from './follow-changes.ts';

const LOST = {
  desktop: 'Concord’s service has stopped, and is being restarted.',
  browser:
    'Cannot reach Concord, so nothing here is saved or updated. Trying again. If “concord serve” was restarted, open the new address that it printed.',
};

export function ConnectionBanner() {
  const isLost = useConnection((state) => state.isLost);
  return isLost && <Banner tone="danger">{LOST[host.kind]}</Banner>;
}
