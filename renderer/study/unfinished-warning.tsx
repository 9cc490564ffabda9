import { useApp, useStudy } from '../app/store.ts';
import { Banner } from '../ui/banner.tsx';
import { useSettled } from '../ui/use-settled.ts';

/** Most imports, merges and removals end sooner than this. */
const SHOWN_AFTER_MS = 2000;

/** Stays for as long as such a write is half done, but never moves the label screen. */
export function UnfinishedWarning() {
  const { unfinished } = useStudy();
  const hasLasted = useSettled(unfinished, SHOWN_AFTER_MS) !== null;
  const isLabeling = useApp((state) => state.screen === 'label');
  return unfinished && hasLasted && !isLabeling && <Banner tone="warning">{unfinished}</Banner>;
}
