import type { ReactNode } from 'react';
import type { UnitRange } from '../../core/evidence.ts';
import { findHidden } from './hidden-characters.ts';

/**
 * Hostile text, drawn as text, with nothing invisible. The DOM holds exactly the characters of
 * `text` (markers are drawn by CSS), so a selection's offsets are offsets into it.
 */
export function VisibleText({ text, marked = [] }: { text: string; marked?: UnitRange[] }) {
  const hidden = new Map(findHidden(text).map((run) => [run.start, run]));
  if (hidden.size === 0 && marked.length === 0) return text;

  const edges = [...hidden.values(), ...marked].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([...edges, text.length])].sort((a, b) => a - b);
  const pieces: ReactNode[] = [];
  let start = 0;
  for (const end of cuts) {
    if (end <= start) continue;
    const run = hidden.get(start);
    const from = start;
    start = run?.end ?? end;
    const piece = text.slice(from, start);
    if (run)
      pieces.push(
        <span key={from} className="hidden-run" data-label={run.label}>
          {piece}
        </span>,
      );
    else if (marked.some((range) => range.start <= from && from < range.end)) {
      pieces.push(<mark key={from}>{piece}</mark>);
    } else pieces.push(piece);
  }
  return pieces;
}
