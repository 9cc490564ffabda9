import { scaleLinear } from 'd3-scale';
import type { Mark, Point } from '../document/model.ts';
import { type Key, legend, line, text } from './marks.ts';

export interface Axis {
  title: string;
  /** The default is 0 to 1. */
  domain?: [number, number];
  inPercent?: boolean;
}

const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

export function scaleOf({ domain, inPercent }: Axis, range: [number, number]) {
  const count = Math.abs(range[1] - range[0]) < 200 ? 3 : 5;
  const scale = scaleLinear(domain ?? [0, 1], range).nice(count);
  const ticks = (domain ? scale.ticks(count) : QUARTERS).map((value) => {
    const digits = String(Number((inPercent ? value * 100 : value).toPrecision(6)));
    return { at: scale(value), text: digits.replace('-', '−') + (inPercent ? '%' : '') };
  });
  return { scale, ticks };
}

/** The legend, grid and axes of a chart, and where a pair of values falls in it. */
export function plot(width: number, across: Axis, up: Axis, keys: Key[]) {
  const key = legend(keys, width);
  const height = Math.round(Math.min(290, Math.max(230, width * 0.7)));
  const [left, right, top, bottom] = [54, width - 16, key.height + 8, height - 40];
  const x = scaleOf(across, [left, right]);
  const y = scaleOf(up, [bottom, top]);
  const marks: Mark[] = [
    ...key.marks,
    ...y.ticks.flatMap((tick) => [
      line(
        [
          [left, tick.at],
          [right, tick.at],
        ],
        'grid',
      ),
      text([left - 8, tick.at], tick.text, { anchor: 'end' }),
    ]),
    ...x.ticks.map((tick) => text([tick.at, bottom + 13], tick.text, { anchor: 'middle' })),
    text([(left + right) / 2, height - 8], across.title, { anchor: 'middle', room: right - left }),
    text([7, (top + bottom) / 2], up.title, { anchor: 'middle', turn: -90, room: height - 20 }),
  ];
  const place = (first: number, second: number): Point => [x.scale(first), y.scale(second)];
  return { width, height, marks, place };
}
