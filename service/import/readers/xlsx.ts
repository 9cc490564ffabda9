import type { Grid } from '../../../core/import/tables/table.ts';
import type { Content } from './content.ts';
import { type Merge, readMerges } from './merged-cells.ts';

/** One grid for each sheet. A formula gives the value that was last saved for it. */
export async function readWorkbook(file: Content): Promise<Grid[]> {
  // Loaded on demand, because most imports hold no workbook.
  const { default: readExcelFile } = await import('read-excel-file/node');
  const bytes = file.slice(0, file.size);
  // Numbers stay as the file spells them, so a long id is not rounded a second time.
  const sheets = await readExcelFile(bytes, { trim: false, parseNumber: (text) => text });
  const merges = await readMerges(file);
  for (const [index, { data }] of sheets.entries()) fillDown(data, merges[index] ?? []);
  return sheets.map(({ sheet, data }) => ({
    faults: [],
    rows: data.map((cells, index) => ({
      location: `${sheets.length > 1 ? `sheet ${sheet}, ` : ''}row ${index + 1}`,
      cells: cells.map((cell) => (cell instanceof Date ? cell.toISOString() : String(cell ?? ''))),
    })),
  }));
}

/** A merged cell's value is stored only in its first row, so it is copied to the other rows. */
function fillDown(rows: unknown[][], merges: Merge[]): void {
  for (const { column, top, bottom } of merges) {
    const value = rows[top]?.[column] ?? null;
    for (let row = top + 1; row <= bottom && value !== null; row++) {
      const cells = rows[row];
      if (!cells || (cells[column] ?? null) !== null) break;
      cells[column] = value;
    }
  }
}
