import { useState } from 'react';
import { attempt } from '../app/store.ts';

/** For work that takes a while: whether it is under way, and how to start it. */
export function useBusy(): [isBusy: boolean, run: (work: () => Promise<unknown>) => void] {
  const [isBusy, setBusy] = useState(false);
  function run(work: () => Promise<unknown>): void {
    if (isBusy) return;
    setBusy(true);
    void attempt(work).then(() => setBusy(false));
  }
  return [isBusy, run];
}
