import type { TableMapping } from '../import/table-preview.ts';
import type { Metadata } from '../trajectory.ts';
import { fold, isMissing } from './spelling.ts';
import type { Row } from './table.ts';

export type ItemDescriptions = Map<string, { task?: string; metadata: Metadata }>;

/** A run may be written on only one of an item's rows. */
export function runReader(rows: Row[], runAt: number, itemOf: (row: Row) => string) {
  if (runAt === -1) return () => undefined;
  const stated = ({ cells }: Row) =>
    isMissing(cells[runAt] ?? '') ? undefined : cells[runAt]?.trim();
  const soleRuns = new Map<string, string | undefined>();
  for (const [item, own] of Map.groupBy(rows, itemOf)) {
    const [run, rival] = new Set(own.flatMap((row) => stated(row) ?? []));
    if (rival === undefined) soleRuns.set(item, run);
  }
  return (row: Row) => stated(row) ?? soleRuns.get(itemOf(row));
}

/** A column that has no other use, and never differs within an item, describes the item. */
export function describeItems(
  header: string[],
  rowsByItem: Map<string, Row[]>,
  { task }: TableMapping,
  used: number[],
): ItemDescriptions {
  const firstIn = (rows: Row[], index: number) =>
    rows.find(({ cells }) => cells[index]?.trim())?.cells[index]?.trim();
  const isConstant = (rows: Row[], index: number) => {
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

export function joined({ cells }: Row, columns: number[]): string {
  const parts = columns.map((index) => cells[index]?.trim() ?? '');
  return parts.some(Boolean) ? parts.join('/') : '';
}
