/** Spaces part a search's terms, except in quotes and before punctuation, so `rm -rf` is one. */
export function splitSearch(search: string): string[] {
  return [...search.matchAll(/"([^"]*[^\s"][^"]*)"(?!\S)|\S+(?:\s+[!#-)+-/:-@[-`{-~]\S*)*/g)].map(
    ([whole, quoted]) => (quoted ?? whole).trim(),
  );
}
