import type { UnitRange } from '../../core/model/evidence.ts';
import { findEmbeddedImages } from './embedded-images.ts';
import type { FieldRow } from './fields.ts';

/** A range of a row's value that is small enough to draw at once. Most rows are one piece. */
export interface Piece extends UnitRange {
  row: FieldRow;
  /** An estimate of the lines that the piece takes on screen. */
  lines: number;
  /** The piece is base64, and is drawn as the image that it encodes. */
  isImage?: true;
}

const MOST_UNITS = 4000;
export const MOST_LINES = 50;
export const LINE_WIDTH = 85;
const IMAGE_LINES = 19;
const graphemes = new Intl.Segmenter();

/** Ends a piece after a line if it can, else after a word, and never inside a character. */
function cutAt(row: FieldRow, text: string, start: number, limit: number): Piece {
  const ahead = text.slice(start, Math.min(start + MOST_UNITS, limit));
  let [length, lines] = [0, 0];
  while (lines < MOST_LINES) {
    const next = ahead.indexOf('\n', length) + 1;
    if (next === 0) break;
    lines += Math.ceil((next - length) / LINE_WIDTH);
    length = next;
  }
  if (lines < MOST_LINES && start + ahead.length === limit) {
    lines += Math.ceil((ahead.length - length) / LINE_WIDTH);
    length = ahead.length;
  } else if (length === 0) {
    length = ahead.lastIndexOf(' ') + 1;
    if (length < ahead.length / 2) {
      // The last unit may be half a character, which would look like the start of a new one.
      length = graphemes.segment(ahead).containing(ahead.length - 2)?.index || ahead.length;
    }
    lines = Math.ceil(length / LINE_WIDTH);
  }
  return { row, start, end: start + length, lines: Math.max(lines, 1) };
}

/** Every unit of the row's value is in exactly one piece. */
export function piecesOf(row: FieldRow, { images }: { images: boolean }): Piece[] {
  const text = row.value?.text ?? '';
  if (text.length < LINE_WIDTH && !text.includes('\n'))
    return [{ row, start: 0, end: text.length, lines: 1 }];
  const pieces: Piece[] = [];
  let at = 0;
  function cutUpTo(limit: number): void {
    while (at < limit) {
      const piece = cutAt(row, text, at, limit);
      pieces.push(piece);
      at = piece.end;
    }
  }
  for (const image of images ? findEmbeddedImages(text) : []) {
    cutUpTo(image.start);
    pieces.push({ row, ...image, lines: IMAGE_LINES, isImage: true });
    at = image.end;
  }
  cutUpTo(text.length);
  return pieces;
}

export function pieceText({ row, start, end }: Piece): string {
  return row.value?.text.slice(start, end) ?? '';
}
