import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import { guardFormula } from '../../core/import/tables/formula-guard.ts';
import { ConcordError } from '../../core/util/errors.ts';

export type SheetCell = string | number | null;

export interface Sheet {
  name: string;
  rows: Iterable<SheetCell[]>;
}

const EXCEL_ROWS = 1_048_576;
const EXCEL_CELL_LENGTH = 32_767;

export function writeDelimited(path: string, rows: Iterable<SheetCell[]>, delimiter: string) {
  // Without the byte-order mark, Excel reads UTF-8 as the local code page.
  const encoder = stringify({ delimiter, bom: true, cast: { string: guardFormula } });
  return pipeline(rows, encoder, createWriteStream(path));
}

/** Cells are typed as text or numbers, so none can be a formula. */
export async function writeWorkbook(path: string, sheets: Sheet[]): Promise<void> {
  const filled = sheets.map(({ name, rows }) => ({ sheet: name, data: [...rows] }));
  const tooLong = (cell: SheetCell) => typeof cell === 'string' && cell.length > EXCEL_CELL_LENGTH;
  if (
    filled.some(({ data }) => data.length > EXCEL_ROWS || data.some((row) => row.some(tooLong)))
  ) {
    throw new ConcordError(
      'unusable-input',
      'This holds more rows, or a longer text, than a workbook can. Export it as CSV or JSON Lines.',
    );
  }
  const { default: writeExcelFile } = await import('write-excel-file/node');
  return writeExcelFile(filled).toFile(path);
}
