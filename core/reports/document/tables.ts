import { FEW_IN_CLASS, FEW_ITEMS } from '../estimates/provisional.ts';
import type { Estimate, Share } from '../estimates/types.ts';
import type { TrueRate } from '../rates/types.ts';
import { boundsText } from './bounds.ts';
import { type Cell, type Column, type Opens, present, type Table } from './model.ts';
import { type Format, integer, interval, number } from './numbers.ts';
import { type Term, termDefinition, termName } from './terms.ts';

export const label = (name: string): Column => ({ name, holds: 'label' });

export const termColumn = (term: Term, name = termName(term)): Column => ({ name, term });

export const BLANK: Cell = { text: '' };

export function countCell(count: number, opens?: Opens): Cell {
  return { text: integer(count), exact: { value: count }, opens: count > 0 ? opens : undefined };
}

/** For a figure that never has an interval. */
export function numberCell(value: number, format?: Format): Cell {
  return { text: number(value, format), exact: { value } };
}

export function undefinedCell(reason: string): Cell {
  return { text: 'undefined', reason, exact: { value: null } };
}

export interface EstimateStyle {
  format?: Format;
  opens?: Opens;
  provisional?: boolean;
}

export function estimateCell(
  estimate: Estimate | Share,
  { format = 'decimal', opens, provisional }: EstimateStyle = {},
): Cell {
  if (estimate.value === null) return undefinedCell(estimate.reason);
  const { value, low, high } = estimate;
  const parts = 'total' in estimate ? { count: estimate.count, total: estimate.total } : {};
  const { least, most } = estimate.bounds ?? {};
  const cell = {
    text: number(value, format),
    bounds: boundsText(estimate, format) ?? undefined,
    exact: { value, low, high, ...parts, least, most },
    opens,
    provisional,
  };
  if (estimate.low !== null) {
    return { ...cell, interval: interval(estimate.low, estimate.high, format) };
  }
  const { code, reason } = estimate.noInterval;
  return code === 'not_estimated' ? cell : { ...cell, reason: `No interval. ${reason}` };
}

export function isThinSample({ labelled, positives }: TrueRate): boolean {
  return labelled < FEW_ITEMS || Math.min(positives, labelled - positives) < FEW_IN_CLASS;
}

export type StatisticRow = [term: Term, value: Cell, qualifier?: string];

/** A table with a row for each statistic, beside its meaning. */
export function explainedTable(statistics: (StatisticRow | false | null)[]): Table {
  return {
    columns: [label('Statistic'), { name: 'Value' }, { name: 'What it means', holds: 'meaning' }],
    rows: present(statistics).map(([term, value, qualifier], row, all) => [
      { text: qualifier ? `${termName(term)}, ${qualifier}` : termName(term), term },
      value,
      { text: all[row - 1]?.[0] === term ? '' : termDefinition(term) },
    ]),
  };
}

const PROVISIONAL = { mark: '†', text: 'Provisional: it rests on few items, or few in one class.' };

const BOUNDS = {
  mark: '',
  text: 'In square brackets: the least and the most that a figure could be, given what is missing or unknown.',
};

/** A table's footnotes: each reason once, under a letter. */
export function footnotesOf({ rows }: Table) {
  const cells = rows.flat();
  const reasons = [...new Set(cells.flatMap(({ reason }) => reason ?? []))];
  const letterOf = (reason: string) => String.fromCharCode(97 + reasons.indexOf(reason));
  return {
    notes: present([
      cells.some(({ provisional }) => provisional) && PROVISIONAL,
      cells.some(({ bounds }) => bounds) && BOUNDS,
      ...reasons.map((text) => ({ mark: letterOf(text), text })),
    ]),
    marksOf: ({ provisional, reason }: Cell) =>
      (provisional ? PROVISIONAL.mark : '') + (reason ? letterOf(reason) : ''),
  };
}
