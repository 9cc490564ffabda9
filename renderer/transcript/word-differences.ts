import { type Change, diffWordsWithSpace } from 'diff';
import type { FieldRow } from './fields.ts';
import type { StyledRange } from './highlight.ts';
import type { Block } from './layout.ts';

/** If two texts differ in more words than this, marking the words would not help. */
const LIMITS = { maxEditLength: 80 };
const LONGEST = 50_000;

function rowsByPlace(blocks: Block[]): Map<string, FieldRow[]> {
  const rows = new Set(blocks.flatMap(({ pieces }) => pieces.map(({ row }) => row)));
  return Map.groupBy(rows, ({ name, value }) => `${value?.field} ${name}`);
}

function spansOf(edits: Change[], lacking: 'added' | 'removed'): StyledRange[] {
  let end = 0;
  return edits.flatMap((edit) => {
    if (edit[lacking]) return [];
    const start = end;
    end += edit.value.length;
    return edit.added || edit.removed ? { start, end, look: 'differs' } : [];
  });
}

/** The values that differ between two steps, each with the words that differ if those are few. */
export function wordDifferences(left: Block[], right: Block[]): Map<FieldRow, StyledRange[]> {
  const [lefts, rights] = [rowsByPlace(left), rowsByPlace(right)];
  const all = [...lefts.values(), ...rights.values()].flat();
  const differences = new Map(all.map((row): [FieldRow, StyledRange[]] => [row, []]));
  for (const [place, rows] of lefts) {
    rows.forEach((row, index) => {
      const other = rights.get(place)?.[index];
      if (!row.value || !other?.value) return;
      const [own, theirs] = [row.value.text, other.value.text];
      if (own === theirs) {
        differences.delete(row);
        differences.delete(other);
      } else if (own.length + theirs.length <= LONGEST) {
        const edits = diffWordsWithSpace(own, theirs, LIMITS) ?? [];
        differences.set(row, spansOf(edits, 'added')).set(other, spansOf(edits, 'removed'));
      }
    });
  }
  return differences;
}
