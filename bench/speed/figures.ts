export interface Figure {
  name: string;
  value: number;
  unit: 'ms' | 's' | 'MB' | '×';
  /** The most that it should be at 100,000 trajectories. */
  target?: number;
}

export const inMs = (name: string, value: number, target?: number): Figure => ({
  name,
  value,
  unit: 'ms',
  target,
});

export const inSeconds = (name: string, milliseconds: number, target?: number): Figure => ({
  name,
  value: milliseconds / 1000,
  unit: 's',
  target,
});

const TARGETED_SIZE = 100_000;

function worded(value: number, unit: Figure['unit']): string {
  const digits = unit === 's' || unit === '×' ? 2 : 0;
  return `${value.toLocaleString('en', { maximumFractionDigits: digits })} ${unit}`;
}

/** As Markdown, with a column for each size of study. */
export function tableOf(bySize: Map<number, Figure[]>): string {
  const rows = [...Map.groupBy([...bySize.values()].flat(), ({ name }) => name)].map(
    ([name, [first]]) => [
      name,
      first?.target === undefined ? '' : worded(first.target, first.unit),
      ...[...bySize].map(([size, figures]) => {
        const figure = figures.find((each) => each.name === name);
        if (!figure) return '';
        const { value, unit, target = Number.POSITIVE_INFINITY } = figure;
        return worded(value, unit) + (size <= TARGETED_SIZE && value > target ? ', missed' : '');
      }),
    ],
  );
  const head = ['Figure', 'Target', ...[...bySize.keys()].map((size) => size.toLocaleString('en'))];
  const widths = head.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
