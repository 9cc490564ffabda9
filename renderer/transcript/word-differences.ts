import { diffWordsWithSpace } from 'diff';
import type { FieldRow } from './fields.ts';
import type { Span } from './highlight.ts';
import type { Block } from './layout.ts';

/** Texts that differ in more words than this are simply different, and marking them helps no one. */
const LIMITS = { maxEditLength: 80 };
const LONGEST = 50_000;

function rowsByPlace(blocks: Block[]): Map<string, FieldRow[]> {
  const rows = new Set(blocks.flatMap(({ pieces }) => pieces.map(({ row }) => row)));
  return Map.groupBy(rows, ({ name, value }) => `${value?.field} ${name}`);
}

/** For two steps, the words of each value that its counterpart lacks. */
export function wordDifferences(left: Block[], right: Block[]): Map<FieldRow, Span[]> {
  const differences = new Map<FieldRow, Span[]>();
  const counterparts = rowsByPlace(right);
  for (const [place, rows] of rowsByPlace(left)) {
    rows.forEach((row, index) => {
      const other = counterparts.get(place)?.[index];
      if (!row.value || !other?.value) return;
      const [own, theirs] = [row.value.text, other.value.text];
      if (own === theirs || own.length + theirs.length > LONGEST) return;
      const edits = diffWordsWithSpace(own, theirs, LIMITS) ?? [];
      const spansOf = (lacking: 'added' | 'removed') => {
        let end = 0;
        return edits.flatMap((edit) => {
          if (edit[lacking]) return [];
          const start = end;
          end += edit.value.length;
          return edit.added || edit.removed ? { start, end, look: 'differs' } : [];
        });
      };
      differences.set(row, spansOf('added')).set(other, spansOf('removed'));
    });
  }
  return differences;
}
