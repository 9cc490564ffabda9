import type { Mark, Opens, Paint, Point, Scene } from '../document/model.ts';

/** Each colour for the light theme, then the dark. Exports use the light theme. */
export const PALETTE: Record<Paint, [light: string, dark: string]> = {
  text: ['#1c2024', '#ecedef'],
  muted: ['#5c606a', '#a6aab3'],
  grid: ['#e6e7eb', '#2e3036'],
  page: ['#ffffff', '#141518'],
  danger: ['#b9202a', '#ff9592'],
  dangerSoft: ['#feebec', '#3f161b'],
  warning: ['#735300', '#f5dc6e'],
  warningSoft: ['#fff6c2', '#382f0b'],
  series0: ['#6a53cf', '#a996ff'],
  series1: ['#d06c08', '#f5a14b'],
  series2: ['#0d8a78', '#4fd1b5'],
  series3: ['#c2298a', '#f584c6'],
  human: ['#3c4049', '#d0d3da'],
};

export const FONT_SIZE = 11.5;
/**
 * Text cannot be measured without a DOM, so this width is assumed. It errs wide for Inter and
 * Helvetica.
 */
const LETTER_WIDTH = 6.3;

/** The series number of human figures. Judges' series count from 0. */
export const HUMAN = -1;

const SERIES: [Paint, outline: string][] = [
  ['series0', 'm-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0'],
  ['series1', 'm-3.5-3.5h7v7h-7z'],
  ['series2', 'm0-4.8 4.8 8.3h-9.6z'],
  ['series3', 'm-4.8-3.5h9.6l-4.8 8.3z'],
];
const DIAMOND: [Paint, string] = ['human', 'm0-5 5 5-5 5-5-5z'];

/** More judges than this are drawn one at a time. */
export const MOST_SERIES = SERIES.length;

const tidy = (length: number) => Math.round(length * 10) / 10;

export const paintOf = (series: number): Paint => (SERIES[series] ?? DIAMOND)[0];

/** Each series has its own shape, so that colour is never the only difference. */
export function marker([x, y]: Point, series: number, hollow = false): Mark {
  const [paint, outline] = SERIES[series] ?? DIAMOND;
  const attributes = { d: `M${tidy(x)} ${tidy(y)}${outline}`, strokeWidth: hollow ? 1.5 : 0.5 };
  return { tag: 'path', attributes, fill: hollow ? 'page' : paint, stroke: paint };
}

/** A marker by itself, to put beside a name. */
export function markerScene(series: number): Scene {
  return { width: 11, height: 11, marks: [marker([5.5, 5.5], series)] };
}

export function line(points: Point[], stroke: Paint, attributes: Mark['attributes'] = {}): Mark {
  const d = `M${points.map(([x, y]) => `${tidy(x)} ${tidy(y)}`).join('L')}`;
  return {
    tag: 'path',
    stroke,
    attributes: { d, fill: 'none', strokeLinejoin: 'round', ...attributes },
  };
}

export const DASHED = { strokeDasharray: '4 4', opacity: 0.6 };

export function box(
  [x, y]: Point,
  width: number,
  height: number,
  fill: Paint,
  attributes: Mark['attributes'] = {},
): Mark {
  return {
    tag: 'rect',
    fill,
    attributes: { x: tidy(x), y: tidy(y), width: tidy(width), height: tidy(height), ...attributes },
  };
}

export function widthOf(text: string): number {
  const wide = text.match(/[\u2e80-\ud7ff]|\p{Extended_Pictographic}/gu)?.length ?? 0;
  const capitals = text.match(/[A-Z%mw]/g)?.length ?? 0;
  return ([...text].length + wide + capitals * 0.25) * LETTER_WIDTH;
}

/** Cuts from the middle, since names of runs and raters often differ only at the end. */
function shortened(text: string, room: number): string {
  if (widthOf(text) <= room + 1) return text;
  const letters = [...text];
  const kept = Math.max(2, Math.floor((letters.length * room) / widthOf(text)) - 1);
  return `${letters.slice(0, Math.ceil(kept * 0.6)).join('')}…${letters.slice(-Math.floor(kept * 0.4) || -1).join('')}`;
}

interface TextStyle {
  anchor?: 'start' | 'middle' | 'end';
  fill?: Paint;
  room?: number;
  bold?: boolean;
  size?: number;
  /** In degrees, clockwise. */
  turn?: number;
}

/** Centred on `y`. */
export function text([x, y]: Point, content: string, style: TextStyle = {}): Mark {
  const { anchor = 'start', fill = 'muted', room = Infinity, bold, size, turn } = style;
  const shown = shortened(content, room);
  return {
    tag: 'text',
    fill,
    text: shown,
    hint: shown === content ? undefined : content,
    attributes: {
      x: tidy(x),
      y: tidy(y),
      dy: '0.35em',
      textAnchor: anchor,
      ...(bold && { fontWeight: 600 }),
      ...(size && { fontSize: size }),
      ...(turn && { transform: `rotate(${turn} ${tidy(x)} ${tidy(y)})` }),
    },
  };
}

/** Text on two lines, if it is too long for one and `mayWrap` is set. */
export function wrapped(
  [x, y]: Point,
  content: string,
  style: TextStyle & { room: number },
  mayWrap: boolean,
): Mark[] {
  const breaks = [...content.matchAll(/[ _/-]/g)].map(({ index }) => index + 1);
  const at = breaks.findLast((index) => widthOf(content.slice(0, index)) <= style.room);
  if (!mayWrap || at === undefined || widthOf(content) <= style.room + 1)
    return [text([x, y], content, style)];
  return [
    text([x, y - 6.5], content.slice(0, at), style),
    text([x, y + 6.5], content.slice(at), style),
  ];
}

export function group(children: Mark[], hint: string, opens?: Opens): Mark {
  return { tag: 'g', children, hint, opens };
}

/** Gives a small mark a larger target to point at. */
export function target([x, y]: Point): Mark {
  return box([x - 8, y - 8], 16, 16, 'page', { fillOpacity: 0 });
}

export interface Key {
  name: string;
  series: number;
  hollow?: boolean;
}

/** A legend along the top of a chart, wrapped to the width. */
export function legend(keys: Key[], width: number): { marks: Mark[]; height: number } {
  let [x, y] = [0, 8];
  const marks = keys.flatMap(({ name, series, hollow }) => {
    const length = Math.min(width, widthOf(name) + 28);
    if (x + length > width) [x, y] = [0, y + 18];
    const left = x;
    x += length;
    return [
      marker([left + 6, y], series, hollow),
      text([left + 15, y], name, { room: length - 20 }),
    ];
  });
  return { marks, height: keys.length > 0 ? y + 14 : 0 };
}
