export type PageMove = 'here' | 'next' | 'previous';

/**
 * The entry that a turn of the page leads to, among those that are `wanted`. The current one need
 * no longer be wanted itself. At either end the page stays where it is.
 */
export function turnTo<Entry>(
  entries: Entry[],
  current: number,
  turn: PageMove,
  wanted: (entry: Entry) => boolean,
): Entry | undefined {
  if (current < 0) return entries.find(wanted);
  const found = {
    here: () => undefined,
    next: () => entries.find((entry, index) => index > current && wanted(entry)),
    previous: () => entries.findLast((entry, index) => index < current && wanted(entry)),
  }[turn]();
  return found ?? entries[current];
}
