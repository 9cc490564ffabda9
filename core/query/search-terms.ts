/** Spaces part a search's terms, except in quotes and before punctuation, so `rm -rf` is one. */
export function splitSearch(search: string): string[] {
  return [...search.matchAll(/"([^"]*[^\s"][^"]*)"(?!\S)|\S+(?:\s+[!#-)+-/:-@[-`{-~]\S*)*/g)].map(
    ([whole, quoted]) => (quoted ?? whole).trim(),
  );
}

/** One search with the terms of them all. Null if their quotation marks would pair up differently. */
export function joinSearches(searches: string[]): string | null {
  const terms = searches.flatMap(splitSearch);
  const joined = terms.map((term) => (term.includes('"') ? term : `"${term}"`)).join(' ');
  return splitSearch(joined).join('\n') === terms.join('\n') ? joined : null;
}
