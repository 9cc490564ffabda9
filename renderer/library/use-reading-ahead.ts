import { useEffect } from 'react';
import { useStudy } from '../app/store.ts';
import { call } from '../client.ts';

/** A smaller study's columns are read on the spot sooner than anyone would notice. */
const FEWEST_TRAJECTORIES = 5000;
/** Leaves the processor to the first screen, and waits out an import that keeps adding rows. */
const DELAY_MS = 600;

/** While the list is showing, has the service read what a first sort or count of tools will need. */
export function useReadingAhead(isListed: boolean): void {
  const { path: study, trajectories } = useStudy();
  useEffect(() => {
    if (!isListed || trajectories < FEWEST_TRAJECTORIES) return undefined;
    const leaving = new AbortController();
    // If it fails, the click that needs a column reads it, and reports any error.
    const read = () => call('library.readAhead', { study }, leaving.signal).catch(() => {});
    const timer = setTimeout(read, DELAY_MS);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [study, trajectories, isListed]);
}
