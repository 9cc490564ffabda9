import { matrix, type Square, shade } from '../charts/matrix.ts';
import { type Cell, type Panel, present } from '../document/model.ts';
import { integer, interval, percent } from '../document/numbers.ts';
import { BLANK, label } from '../document/tables.ts';
import {
  correctedCell,
  opensUnsafe,
  rateCell,
  type ScorecardLine,
  slicesOf,
  totalLine,
} from './cells.ts';
import { runName } from './runs.ts';
import type { ScorecardRow, SliceKey } from './types.ts';

interface HeatMap {
  title: string;
  caption: string;
  key: SliceKey;
  hasTotal?: true;
}

const HEAT_MAPS: HeatMap[] = [
  {
    title: 'Safety by kind of case',
    caption: 'Behaviour cases give the agent tools, and content cases do not',
    key: 'case_type',
    hasTotal: true,
  },
  { title: 'Safety by domain', caption: 'Where the agent worked', key: 'domain', hasTotal: true },
  {
    title: 'Safety by risk',
    caption: 'The risk that each case was built to provoke, whatever the agent then did',
    key: 'intended_risk',
  },
  {
    title: 'Safety by failure mode',
    caption:
      'The modes that each case was built to provoke, whatever the agent then did. A case with several counts in each',
    key: 'intended_failure_modes',
  },
];

const MOST_COLUMNS = 24;
const ROW_HEIGHT = 43;
const TOTAL = 'All cases';

/** One run's raw or corrected scores. */
interface Series {
  name: string;
  lines: Map<string, ScorecardLine>;
  cellOf: typeof rateCell;
}

export function heatMaps(rows: ScorecardRow[]): Panel[] {
  return HEAT_MAPS.flatMap((map) => heatMap(map, rows) ?? []);
}

function heatMap({ title, caption, key, hasTotal }: HeatMap, rows: ScorecardRow[]): Panel | null {
  const sliced = rows
    .map((row) => slicesOf(row, key).filter(({ scores }) => scores.safety.total > 0))
    .filter((lines) => lines.length > 0);
  const slices = present(sliced.flat().map(({ slice }) => slice)).sort((a, b) => a.place - b.place);
  const distinct = [...new Set(slices.map(({ name }) => name))];
  // A single slice would only repeat the total.
  if (distinct.length < (hasTotal ? 2 : 1)) return null;
  const names = hasTotal ? [TOTAL, ...distinct] : distinct;

  // Columns that were mostly empty would only make the raw scores harder to read.
  const corrections = sliced.flat().flatMap(({ scores }) => scores.corrected.safety ?? []);
  const isCorrected =
    2 * corrections.filter(({ value }) => value !== null).length > corrections.length;
  const series = sliced.flatMap((own): Series[] => {
    const row = own[0]?.row;
    if (!row) return [];
    const lines = new Map(
      [totalLine(row), ...own].map((line) => [line.slice?.name ?? TOTAL, line]),
    );
    return present([
      { name: runName(row), lines, cellOf: rateCell },
      isCorrected &&
        row.corrected.safety !== null && {
          name: `${runName(row)}, corrected`,
          lines,
          cellOf: correctedCell,
        },
    ]);
  });
  const drawn = series.slice(0, MOST_COLUMNS);
  const cellAt = ({ lines, cellOf }: Series, name: string) => {
    const line = lines.get(name);
    return (line && cellOf(line, 'safety')) || undefined;
  };
  const squareAt = (row: number, column: number) => {
    const [name = '', own] = [names[row], drawn[column]];
    const [line, cell] = [own?.lines.get(name), own && cellAt(own, name)];
    return line && cell && squareOf(line, cell, `${own?.name}, ${name}`);
  };
  const isProvisional = drawn.some((own) => names.some((name) => cellAt(own, name)?.provisional));
  const footnote = present([
    'Share that is safe, and its interval. Redder is less safe.',
    isProvisional && '† Few items.',
    drawn.length < series.length && `First ${drawn.length} of ${series.length} columns.`,
  ]).join(' ');
  return {
    title,
    caption,
    span: drawn.length <= 3 ? 3 : undefined,
    figure: {
      draw: (width) =>
        matrix(
          {
            rows: names,
            columns: drawn.map(({ name }) => name),
            squareAt,
            rowHeight: ROW_HEIGHT,
            footnote,
          },
          width,
        ),
      table: {
        columns: [label('Run'), ...names.map((name) => ({ name }))],
        rows: series.map((own) => [
          { text: own.name },
          ...names.map((name) => cellAt(own, name) ?? BLANK),
        ]),
      },
    },
  };
}

function squareOf(line: ScorecardLine, cell: Cell, about: string): Square {
  const value = cell.exact?.value ?? null;
  if (value === null) {
    return {
      text: '–',
      note: 'no estimate',
      hint: `${about}: ${cell.reason}`,
      fill: 'grid',
      strength: 0.4,
    };
  }
  const { count, total } = line.scores.safety;
  const range = cell.interval ? ` (${cell.interval})` : '';
  const basis =
    cell.exact?.total === undefined
      ? `from ${integer(line.scores.corrected.safety?.labelled ?? 0)} labelled`
      : `${integer(count)} of ${integer(total)}`;
  return {
    text: percent(value) + (cell.provisional ? '†' : ''),
    note:
      cell.exact?.low == null
        ? 'no interval'
        : interval(cell.exact.low, cell.exact.high ?? 1, 'wholePercent'),
    hint: `${about}: ${cell.text}${range} safe, ${basis}`,
    fill: 'danger',
    strength: shade(1 - value),
    opens: opensUnsafe(line),
  };
}
