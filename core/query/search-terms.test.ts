import { expect, test } from 'vitest';
import { joinSearches, splitSearch } from './search-terms.ts';

test('joined searches keep their terms apart', () => {
  const joined = joinSearches(['rm', '-rf', '"two words" more', 'say="hi"']);
  expect(splitSearch(joined)).toEqual(['rm', '-rf', 'two words', 'more', 'say="hi"']);
  expect(joinSearches(['"open', 'shut"'])).toBeNull();
});
