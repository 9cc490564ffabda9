import { useDeferredValue, useMemo, useState } from 'react';
import { FindMatches, patternOf } from './find.ts';
import type { Block } from './layout.ts';

export type Find = ReturnType<typeof useFind>;

/**
 * `words` are searched for at once, each separately. What the user types is searched for as one
 * phrase.
 */
export function useFind(blocks: Block[], words: string[] = []) {
  const [terms, setTerms] = useState(words.length > 0 ? words : null);
  const [moves, setMoves] = useState({ count: 0 });
  const sought = useDeferredValue(terms);
  const pattern = useMemo(() => patternOf(sought ?? []), [sought]);
  const matches = useMemo(() => pattern && new FindMatches(blocks, pattern), [blocks, pattern]);
  const total = matches?.total ?? 0;
  const index = total === 0 ? 0 : ((moves.count % total) + total) % total;
  const current = useMemo(() => matches?.at(index), [matches, index]);
  return {
    /** Null while the bar is closed. */
    text: terms?.join(' ') ?? null,
    pattern,
    total,
    index,
    current,
    /** Changes whenever the user asks to be taken to a match, even to the same one. */
    request: useMemo(() => ({ pattern, moves }), [pattern, moves]),
    setText(text: string | null) {
      setTerms(text === null ? null : [text]);
      setMoves((before) => (before.count === 0 ? before : { count: 0 }));
    },
    moveBy: (step: number) => setMoves(({ count }) => ({ count: count + step })),
  };
}
