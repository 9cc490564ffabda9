import type { Cell, Table } from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import { footnotesOf } from '../document/tables.ts';

/** A longer table belongs in a spreadsheet: 123 raters give 7,503 pairs. */
const MOST_ROWS = 40;

/** A table as a document prints it: cut to a page, with its footnotes. */
export function printed(whole: Table, { meanings = true } = {}) {
  const isKept = (_: unknown, index: number) =>
    meanings || whole.columns[index]?.holds !== 'meaning';
  const table = {
    columns: whole.columns.filter(isKept),
    rows: whole.rows.slice(0, MOST_ROWS).map((row) => row.filter(isKept)),
  };
  const total = whole.rows.length;
  const cut =
    total > MOST_ROWS
      ? `These are the first ${MOST_ROWS} of ${integer(total)} rows. The CSV and xlsx exports have them all.`
      : null;
  return { ...table, ...footnotesOf(table), cut };
}

/** A footnote's mark, for formats with no superscript. */
export const bracketed = (marks: string) => marks.replace(/[a-z]/, '[$&]');

export function cellText({ text, interval, bounds }: Cell): string {
  return text + (interval ? ` (${interval})` : '') + (bounds ? ` [${bounds}]` : '');
}
