import { useStudy } from '../app/store.ts';
import { Banner } from '../ui/banner.tsx';
import { useSettled } from '../ui/use-settled.ts';

/** Most merges and removals end sooner than this. */
const SHOWN_AFTER_MS = 2000;

/** Stays on every screen for as long as a merge or a removal is half done. */
export function UnfinishedWarning() {
  const { unfinished } = useStudy();
  const hasLasted = useSettled(unfinished, SHOWN_AFTER_MS) !== null;
  return unfinished && hasLasted && <Banner tone="warning">{unfinished}</Banner>;
}
