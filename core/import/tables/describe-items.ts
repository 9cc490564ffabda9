import type { Metadata } from '../../model/trajectory.ts';
import type { TableMapping } from '../table-preview.ts';
import { fold, isBlankCell } from './spelling.ts';
import type { InputRow } from './table.ts';

export type ItemDescriptions = Map<string, { task?: string; metadata: Metadata }>;

/** A run may be written on only one of an item's rows. */
export function runReader(rows: InputRow[], runAt: number, itemOf: (row: InputRow) => string) {
  if (runAt === -1) return () => undefined;
  const stated = ({ cells }: InputRow) =>
    isBlankCell(cells[runAt] ?? '') ? undefined : cells[runAt]?.trim();
  const soleRuns = new Map<string, string | undefined>();
  for (const [item, own] of Map.groupBy(rows, itemOf)) {
    const [run, rival] = new Set(own.flatMap((row) => stated(row) ?? []));
    if (rival === undefined) soleRuns.set(item, run);
  }
  return (row: InputRow) => stated(row) ?? soleRuns.get(itemOf(row));
}

/**
 * Fills in a run column that names each run only on its first row, as merged cells saved as CSV do.
 * Undefined unless the whole column has that shape, with two runs or more.
 */
export function runsOverBlocks(rows: InputRow[], runAt: number, itemOf: (row: InputRow) => string) {
  const runs = new Map<InputRow, string>();
  const items = new Map<string, Set<string>>();
  let run: string | undefined;
  for (const row of rows) {
    const stated = row.cells[runAt]?.trim();
    run = stated || run;
    if (run === undefined || (stated && (items.has(stated) || isBlankCell(stated))))
      return undefined;
    runs.set(row, run);
    items.set(run, (items.get(run) ?? new Set<string>()).add(itemOf(row)));
  }
  const isBlocks = items.size > 1 && [...items.values()].every(({ size }) => size > 1);
  return isBlocks ? (row: InputRow) => runs.get(row) : undefined;
}

/** An unused column whose value never differs within an item becomes the item's metadata. */
export function describeItems(
  header: string[],
  rowsByItem: Map<string, InputRow[]>,
  { task }: TableMapping,
  used: number[],
): ItemDescriptions {
  const firstIn = (rows: InputRow[], index: number) =>
    rows.find(({ cells }) => cells[index]?.trim())?.cells[index]?.trim();
  const isConstant = (rows: InputRow[], index: number) => {
    const first = firstIn(rows, index);
    return rows.every(({ cells }) => [first, '', undefined].includes(cells[index]?.trim()));
  };
  const groups = [...rowsByItem];
  const described = [...header.entries()].filter(
    ([index, name]) =>
      name !== '' &&
      fold(name) !== 'task' &&
      !used.includes(index) &&
      groups.every(([, rows]) => isConstant(rows, index)),
  );
  const taskAt = task.map((name) => header.indexOf(name));
  return new Map(
    groups.map(([item, rows]) => {
      const values = described.flatMap(([index, name]) => {
        const value = firstIn(rows, index);
        return value === undefined ? [] : [[name, value] as const];
      });
      const named = rows.map((row) => joined(row, taskAt)).find(Boolean);
      return [item, { task: named, metadata: Object.fromEntries(values) }];
    }),
  );
}

export function joined({ cells }: InputRow, columns: number[]): string {
  const parts = columns.map((index) => cells[index]?.trim() ?? '');
  return parts.some(Boolean) ? parts.join('/') : '';
}
