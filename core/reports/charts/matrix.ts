import type { Mark, Opens, Paint, Scene } from '../document/model.ts';
import { box, group, text, widthOf, wrapped } from './marks.ts';

export interface Square {
  text: string;
  /** A word or count under the text, where there is room. */
  note?: string;
  hint: string;
  fill: Paint;
  /** How strongly the square is shaded, from 0 to 1. */
  strength: number;
  ink?: Paint;
  opens?: Opens;
}

interface Matrix {
  rows: string[];
  columns: string[];
  rowHeight?: number;
  /** How to read the matrix. It is part of the drawing, so that a saved figure keeps it. */
  footnote?: string;
  squareAt(row: number, column: number): Square | undefined;
}

const GAP = 3;

/** A shade that leaves text readable on it, in either theme. */
export const shade = (share: number) => 0.07 + 0.43 * Math.max(0, Math.min(1, share));

/** A grid of shaded squares: a heat map, or a confusion matrix. */
export function matrix(
  { rows, columns, rowHeight, footnote, squareAt }: Matrix,
  width: number,
): Scene {
  const room = Math.min(width * 0.32, 190, Math.max(...rows.map(widthOf)));
  const left = room + 10;
  const across = Math.min(rowHeight ? 400 : 190, (width - left) / columns.length);
  const down = rowHeight ?? Math.max(22, Math.min(rows.length > 2 ? 54 : 76, across * 0.6));
  const widestColumn = Math.max(...columns.map(widthOf));
  const isTurned = widestColumn > across - GAP && across < 80;
  const isWrapped = widestColumn > across - GAP;
  const top = isTurned ? Math.min(110, widestColumn) + 10 : isWrapped ? 34 : 22;

  const squares = rows.flatMap((_, row) =>
    columns.flatMap((_, column): Mark[] => {
      const square = squareAt(row, column);
      if (!square) return [];
      const { fill, strength, ink = 'text', note } = square;
      const [x, y] = [left + column * across, top + row * down];
      const [centre, middle] = [x + (across - GAP) / 2, y + (down - GAP) / 2];
      const hasNote = note !== undefined && down >= 42 && widthOf(note) < across;
      const size = across > 60 ? 13.5 : across > 38 ? 11.5 : 9.5;
      const parts = [
        box([x, y], across - GAP, down - GAP, fill, { rx: 5, fillOpacity: strength.toFixed(2) }),
        text([centre, middle - (hasNote ? 7 : 0)], square.text, {
          anchor: 'middle',
          fill: ink,
          bold: across > 38,
          size,
        }),
        ...(hasNote
          ? [text([centre, middle + 10], note, { anchor: 'middle', fill: ink, size: 11 })]
          : []),
      ];
      return [group(parts, square.hint, square.opens)];
    }),
  );
  const headings = columns.flatMap((name, column) => {
    const x = left + (column + 0.5) * across - GAP / 2;
    return isTurned
      ? text([x, top - 6], name, { turn: -90, room: top - 10 })
      : wrapped([x, top / 2 - 2], name, { anchor: 'middle', room: across - GAP }, isWrapped);
  });
  const names = rows.flatMap((name, row) =>
    wrapped([room, top + (row + 0.5) * down - GAP / 2], name, { anchor: 'end', room }, down >= 28),
  );
  const bottom = Math.ceil(top + rows.length * down);
  const key = footnote ? [text([0, bottom + 12], footnote, { size: 11 })] : [];
  return {
    width,
    height: bottom + (footnote ? 20 : 0),
    marks: [...headings, ...names, ...squares, ...key],
  };
}
