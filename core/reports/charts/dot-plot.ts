import type { Mark, Opens, Scene } from '../document/model.ts';
import { withInterval } from '../document/numbers.ts';
import type { Estimate } from '../estimates/types.ts';
import {
  box,
  DASHED,
  group,
  type Key,
  legend,
  line,
  marker,
  paintOf,
  target,
  text,
  widthOf,
  wrapped,
} from './marks.ts';
import { type Axis, scaleOf } from './plot.ts';

interface Dot {
  estimate: Estimate;
  /** Who or what the dot measures, and on how many items. */
  about: string;
  series: number;
  hollow?: boolean;
  opens?: Opens;
}

export interface DotRow {
  name: string;
  /** A count or value, printed at the right. */
  note?: string;
  dots: Dot[];
}

interface DotPlot {
  rows: DotRow[];
  axis: Axis;
  keys?: Key[];
  /** A value to compare the dots with. */
  rule?: number | null;
}

const MOST_ROWS = 24;
const DOT_PITCH = 11;

function endsOf({ estimate }: Dot): number[] {
  if (estimate.value === null) return [];
  return estimate.low === null ? [estimate.value] : [estimate.value, estimate.low, estimate.high];
}

/** Estimates with their intervals, one row per group. */
export function dotPlot({ rows: all, axis, keys = [], rule }: DotPlot, width: number): Scene {
  const rows = all.slice(0, MOST_ROWS);
  const key = legend(keys, width);
  const widest = (texts: string[]) => Math.max(0, ...texts.map(widthOf));
  const room = Math.min(width * 0.48, widest(rows.map(({ name }) => name)));
  const right = width - 18 - widest(rows.map(({ note = '' }) => note));
  const least = Math.min(0, ...rows.flatMap(({ dots }) => dots.flatMap(endsOf)));
  const domain = axis.domain ?? (least < 0 ? [least, 1] : undefined);
  const { scale, ticks } = scaleOf({ ...axis, domain }, [room + 16, right]);
  const heightOf = ({ dots }: DotRow) =>
    Math.max(rows.length > 8 ? 22 : 32, dots.length * DOT_PITCH + (rows.length > 6 ? 9 : 20));

  const drawDot = ({ estimate, about, series, hollow, opens }: Dot, y: number): Mark => {
    if (estimate.value === null) {
      return group(
        [text([room + 20, y], 'undefined', { size: 10.5 })],
        `${about}: ${estimate.reason}`,
      );
    }
    const whisker =
      estimate.low === null
        ? []
        : [
            line(
              [
                [scale(estimate.low), y],
                [scale(estimate.high), y],
              ],
              paintOf(series),
              { strokeWidth: 2, opacity: 0.5 },
            ),
          ];
    const at = scale(estimate.value);
    const hint = `${about}: ${withInterval(estimate, axis.inPercent ? 'percent' : 'decimal')}`;
    return group([target([at, y]), ...whisker, marker([at, y], series, hollow)], hint, opens);
  };
  let bottom = key.height;
  const isBanded = rows.some(({ dots }) => dots.length > 1);
  const bands: Mark[] = [];
  const body = rows.flatMap((row, place) => {
    const height = heightOf(row);
    const middle = bottom + height / 2;
    if (isBanded && place % 2 === 0)
      bands.push(box([0, bottom], width, height, 'grid', { fillOpacity: 0.3, rx: 4 }));
    bottom += height;
    return [
      ...wrapped([isBanded ? 4 : 0, middle], row.name, { fill: 'text', room }, height >= 28),
      text([width, middle], row.note ?? '', { anchor: 'end' }),
      ...row.dots.map((dot, index) =>
        drawDot(dot, middle + (index - (row.dots.length - 1) / 2) * DOT_PITCH),
      ),
    ];
  });

  const upright = (x: number) =>
    [
      [x, key.height],
      [x, bottom],
    ] satisfies [number, number][];
  const isCut = all.length > rows.length;
  const marks = [
    ...key.marks,
    ...bands,
    ...ticks.flatMap((tick, index) => [
      line(upright(tick.at), 'grid'),
      ...(right - room < 190 && ticks.length > 4 && index % 2 === 1
        ? []
        : [text([tick.at, bottom + 12], tick.text, { anchor: 'middle' })]),
    ]),
    ...(typeof rule === 'number' ? [line(upright(scale(rule)), 'muted', DASHED)] : []),
    text([(room + 16 + right) / 2, bottom + 31], axis.title, {
      anchor: 'middle',
      room: width - room,
    }),
    ...(isCut
      ? [
          text(
            [0, bottom + 49],
            `The first ${rows.length} of ${all.length}. The table has them all.`,
          ),
        ]
      : []),
    ...body,
  ];
  return { width, height: bottom + (isCut ? 58 : 40), marks };
}
