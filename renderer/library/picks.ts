import { attempt } from '../app/store.ts';
import { call } from '../client.ts';
import { NO_PICKS, type Picks, useLibrary } from './library-store.ts';
import type { LibraryListing } from './use-rows.ts';

export function isPicked({ isInverted, ids }: Picks, id: string): boolean {
  return ids.has(id) !== isInverted;
}

export function countPicks({ isInverted, ids }: Picks, total: number): number {
  return isInverted ? Math.max(0, total - ids.size) : ids.size;
}

/** What an action applies to: the selected rows, or if there are none, all that match. */
export function targetOf(listing: LibraryListing, { isInverted, ids }: Picks) {
  if (ids.size === 0) return listing;
  return { ...listing, query: { ...listing.query, [isInverted ? 'except' : 'only']: [...ids] } };
}

function mark(marked: string[], picked: boolean, anchor: number): void {
  useLibrary.setState(({ picks: { isInverted, ids: before } }) => {
    const ids = new Set(before);
    for (const id of marked) ids[picked === isInverted ? 'delete' : 'add'](id);
    return { picks: { isInverted, ids, anchor } };
  });
}

/** Replies can overtake each other, and a toggle depends on the picks before it. */
let lastPick: Promise<void> = Promise.resolve();

/**
 * Selects the rows from one to another, or with `toggle`, does the opposite of what the first is.
 * It asks for their ids, since the rows may be off screen or not have arrived yet.
 */
export function pickRows(listing: LibraryListing, from: number, to: number, toggle = false): void {
  const earlier = lastPick;
  lastPick = attempt(async () => {
    const range = { offset: Math.min(from, to), limit: Math.abs(to - from) + 1 };
    const before = useLibrary.getState();
    const ids = await call('library.ids', { ...listing, ...range, pin: before.pin });
    await earlier;
    const { query, sort, picks } = useLibrary.getState();
    if (query !== before.query || sort !== before.sort) return;
    mark(ids, !(toggle && isPicked(picks, ids[0] ?? '')), to);
  });
}

export function pickAll(): void {
  useLibrary.setState({ picks: { ...NO_PICKS, isInverted: true } });
}

export function pickNone(): void {
  useLibrary.setState({ picks: NO_PICKS });
}
