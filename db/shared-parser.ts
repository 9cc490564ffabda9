import { memoize } from '../core/memoize.ts';

/** The same few texts recur across a study, so each is parsed once and shared. */
export function sharedParser<Parsed>(): (text: string) => Parsed {
  return memoize((text: string) => JSON.parse(text) as Parsed);
}
