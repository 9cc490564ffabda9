import { useQuery } from '@tanstack/react-query';
import { notify } from '../app/store.ts';
import { call } from '../client.ts';
import { relist, useLibrary } from './library-store.ts';
import { type LibraryListing, useListing } from './use-rows.ts';

async function prune(listing: LibraryListing): Promise<null> {
  const before = useLibrary.getState();
  const open = before.reading && before.opened?.row === before.row ? before.opened.id : undefined;
  const ids = [...before.picks.ids, ...(open === undefined ? [] : [open])];
  const { settings, rows } = await call('library.prune', { ...listing, ids, pin: before.pin });
  const { pin, picks, row } = useLibrary.getState();
  if (pin !== before.pin) return null;
  if (settings) {
    relist(settings);
    notify('Stopped filtering or sorting by something that the study no longer has.');
    return null;
  }

  const gone = new Set(ids.filter((id) => !Object.hasOwn(rows, id)));
  const left = new Set([...picks.ids].filter((id) => !gone.has(id)));
  if (left.size < picks.ids.size)
    useLibrary.setState({ picks: { ...picks, ids: left, anchor: null } });
  if (open !== undefined && row === before.row) {
    useLibrary.setState(gone.has(open) ? { reading: false } : { row: rows[open] ?? row });
  }
  return null;
}

/**
 * The Library's state outlives its screen, and the study changes meanwhile. So whenever the list is
 * read, this drops whatever refers to something that is gone or no longer listed. True once it has.
 */
export function usePruning(rater: string): boolean {
  const listing = useListing(rater);
  // A reveal changes no list, and must not interrupt the reader.
  const { reveal: _, ...listed } = listing;
  const pin = useLibrary((state) => state.pin);
  return !useQuery({ queryKey: ['library.prune', listed, pin], queryFn: () => prune(listing) })
    .isPending;
}
