import { findHidden } from './hidden-characters.ts';
import type { StyledRange } from './highlight.ts';
import './text.css';

/**
 * Draws untrusted text as text, with a marker for each invisible character. The markers are drawn
 * by CSS, so the DOM holds exactly the characters of `text` and a selection's offsets index it.
 */
export function VisibleText({ text, spans = [] }: { text: string; spans?: StyledRange[] }) {
  const hidden = findHidden(text);
  const clip = (index: number) => Math.min(Math.max(index, 0), text.length);
  const ranges = [...spans, ...hidden.map((run) => ({ ...run, look: 'hidden' }))]
    .map(({ start, end, look }) => ({ start: clip(start), end: clip(end), look }))
    .filter(({ start, end }) => start < end);
  if (ranges.length === 0) return text;

  const edges = new Set([0, ...ranges.flatMap(({ start, end }) => [start, end])]);
  edges.delete(text.length);
  const starts = [...edges].sort((a, b) => a - b);
  const places = new Map(starts.map((start, place) => [start, place]));
  const looks = starts.map((): string[] => []);
  for (const { start, end, look } of ranges) {
    for (const covered of looks.slice(places.get(start), places.get(end))) covered.push(look);
  }

  const labels = new Map(hidden.map(({ start, label }) => [start, label]));
  return starts.map((start, place) => {
    const part = text.slice(start, starts[place + 1]);
    const own = looks[place] ?? [];
    if (own.length === 0) return part;
    const Tag = own.includes('evidence') && !own.includes('hidden') ? 'mark' : 'span';
    return (
      <Tag
        key={start}
        className={own.includes('hidden') ? 'hidden-run' : undefined}
        data-look={own.join(' ')}
        data-label={labels.get(start)}
      >
        {part}
      </Tag>
    );
  });
}
