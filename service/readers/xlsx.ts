import type { Grid } from '../../core/tables/table.ts';

/** One grid for each sheet. A formula gives the value that was last saved for it. */
export async function readWorkbook(bytes: Buffer): Promise<Grid[]> {
  // Loaded on demand, because most imports hold no workbook.
  const { default: readExcelFile } = await import('read-excel-file/node');
  // Numbers stay as the file spells them, so a long id is not rounded a second time.
  const sheets = await readExcelFile(bytes, { trim: false, parseNumber: (text) => text });
  return sheets.map(({ sheet, data }) => ({
    faults: [],
    rows: data.map((cells, index) => ({
      location: `${sheets.length > 1 ? `sheet ${sheet}, ` : ''}row ${index + 1}`,
      cells: cells.map((cell) => (cell instanceof Date ? cell.toISOString() : String(cell ?? ''))),
    })),
  }));
}
