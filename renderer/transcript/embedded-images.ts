import type { UnitRange } from '../../core/model/evidence.ts';

/** How each kind of image begins, in base64. SVG is markup, so it stays text. */
const SIGNATURES = {
  iVBORw0KGgo: 'image/png',
  '/9j/': 'image/jpeg',
  R0lGOD: 'image/gif',
  UklGR: 'image/webp',
};
/** Shorter base64 is easy to read past, and may not be an image at all. */
const SHORTEST = 400;
const START = new RegExp(`(?<![A-Za-z\\d+/])(?:${Object.keys(SIGNATURES).join('|')})`, 'g');
const RUN = /(?:\r?\n)?([A-Za-z0-9+/]*={0,2})/y;
/** The widths at which encoders break their lines. */
const WRAPS = [64, 76];

function runAt(text: string, start: number): { width: number; end: number } {
  RUN.lastIndex = start;
  return { width: RUN.exec(text)?.[1]?.length ?? 0, end: RUN.lastIndex };
}

function endOfBase64(text: string, start: number): number {
  let run = runAt(text, start);
  const wrap = WRAPS.find((width) => width === run.width);
  while (run.width === wrap && text[run.end - 1] !== '=') {
    const next = runAt(text, run.end);
    // Words on the next line are not part of the image.
    if (next.width === 0 || next.width % 4 !== 0 || text[next.end] === ' ') break;
    run = next;
  }
  return run.end;
}

/** The ranges of text that are an image in base64, with or without a `data:` prefix. */
export function findEmbeddedImages(text: string): UnitRange[] {
  if (text.length < SHORTEST) return [];
  const found: UnitRange[] = [];
  const starts = new RegExp(START);
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    const end = endOfBase64(text, match.index);
    if (end - match.index >= SHORTEST) found.push({ start: match.index, end });
    starts.lastIndex = end;
  }
  return found;
}

export function dataUrlOf(base64: string): string {
  const [, mediaType] = Object.entries(SIGNATURES).find(([head]) => base64.startsWith(head)) ?? [];
  return `data:${mediaType};base64,${base64}`;
}
