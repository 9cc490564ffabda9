import { box, FONT_SIZE, PALETTE, text } from '../charts/marks.ts';
import { type Document, panelsOf } from '../document/document.ts';
import { type Mark, type Panel, present, type Scene, visible } from '../document/model.ts';

export const FONTS = 'Inter, Helvetica, Arial, sans-serif';

const SHEET_WIDTH = 1040;
const MARGIN = 24;
const WHOLE_WIDTH = SHEET_WIDTH - 2 * MARGIN;
const HALF_WIDTH = WHOLE_WIDTH / 2 - MARGIN;
const HEADING_HEIGHT = 58;
const NOTE_HEIGHT = 16;
const NOTE_LETTER_WIDTH = 6;

/** Escapes text for XML and HTML, in content and in attributes. */
export function escaped(text: string): string {
  return visible(text).replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

/** Colours are attributes, not styles, since drawing programs and LaTeX read little CSS. */
function markSvg({ tag, attributes, fill, stroke, text = '', hint, children = [] }: Mark): string {
  const paints = {
    ...(fill && { fill: PALETTE[fill][0] }),
    ...(stroke && { stroke: PALETTE[stroke][0] }),
  };
  const written = Object.entries({ ...attributes, ...paints }).map(
    ([name, value]) =>
      ` ${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}="${escaped(String(value))}"`,
  );
  const title = hint ? `<title>${escaped(hint)}</title>` : '';
  return `<${tag}${written.join('')}>${title}${escaped(text)}${children.map(markSvg).join('')}</${tag}>`;
}

function moved(x: number, y: number, children: Mark[]): Mark {
  return { tag: 'g', attributes: { transform: `translate(${x} ${y})` }, children };
}

export function sceneSvg({ width, height, marks }: Scene, title: string): string {
  const frame = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const font = `font-family="${FONTS}" font-size="${FONT_SIZE}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${escaped(title)}" ${frame} ${font}>${marks.map(markSvg).join('\n')}</svg>`;
}

/** SVG does not wrap text, and a note must never be cut short. */
function noteLines(notes: string[], width: number): Mark[] {
  const line = new RegExp(`\\S.{0,${Math.floor(width / NOTE_LETTER_WIDTH)}}(?= |$)|\\S+`, 'g');
  return notes
    .flatMap((note) => visible(note).match(line) ?? [])
    .map((words, index) => text([0, index * NOTE_HEIGHT], words, { size: 10.5 }));
}

/** One figure for a paper, without a caption, since the paper supplies its own. */
export function writeFigureSvg(
  { title, span, figure }: Panel,
  notes: string[],
): string | undefined {
  const scene = figure?.draw(span !== undefined && span < 4 ? HALF_WIDTH : WHOLE_WIDTH);
  if (!scene) return undefined;
  const lines = noteLines(notes, scene.width);
  const [width, height] = [
    scene.width + MARGIN,
    scene.height + MARGIN + lines.length * NOTE_HEIGHT,
  ];
  const marks = [
    box([0, 0], width, height, 'page'),
    moved(MARGIN / 2, MARGIN / 2, scene.marks),
    moved(MARGIN / 2, scene.height + MARGIN + 4, lines),
  ];
  return `${sceneSvg({ width, height, marks }, title)}\n`;
}

/** Every figure on one sheet, two to a row, each as a group that can be copied out. */
export function writeSvg({ title, scope, notice, split, weights, chapters }: Document): string {
  const lines = noteLines(present([notice, scope, split, weights]), WHOLE_WIDTH);
  const top = 60 + lines.length * NOTE_HEIGHT;
  let [x, y, bottom] = [MARGIN, top, top];
  const figures = chapters.flatMap((chapter) =>
    chapter.pages.flatMap(panelsOf).flatMap(({ title, caption, span, figure }): Mark[] => {
      if (!figure) return [];
      const width = span ? HALF_WIDTH : WHOLE_WIDTH;
      const scene = figure.draw(width);
      if (x + width > SHEET_WIDTH) [x, y] = [MARGIN, bottom];
      const children: Mark[] = [
        text([0, 8], title, { bold: true, fill: 'text', size: 14, room: width * 0.8 }),
        text([0, 26], present([chapter.title, notice && 'synthetic data']).join(', '), {
          room: width,
        }),
        text([0, 42], caption ?? '', { room: width * 1.1, size: 10.5 }),
        moved(0, HEADING_HEIGHT, scene.marks),
      ];
      const placed = moved(x, y, children);
      x += width + 2 * MARGIN;
      bottom = Math.max(bottom, y + HEADING_HEIGHT + scene.height + 2 * MARGIN);
      return [placed];
    }),
  );
  const marks = present([
    box([0, 0], SHEET_WIDTH, bottom, 'page'),
    text([MARGIN, 26], title, { bold: true, fill: 'text', size: 18, room: WHOLE_WIDTH * 0.6 }),
    moved(MARGIN, 48, lines),
    figures.length === 0 &&
      text([MARGIN, 48 + lines.length * NOTE_HEIGHT], 'This report has no figures.'),
    ...figures,
  ]);
  return `${sceneSvg({ width: SHEET_WIDTH, height: bottom, marks }, title)}\n`;
}
