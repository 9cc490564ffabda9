import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { ExportFormat } from '../../core/export/kinds.ts';
import { type SheetCell, writeDelimited, writeWorkbook } from './write-table.ts';

const PARQUET_TYPES = {
  text: 'STRING',
  // As text, which every reader of Parquet understands.
  json: 'STRING',
  integer: 'INT32',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
} as const;

export type Columns = Record<string, keyof typeof PARQUET_TYPES>;
export type ExportRow = Record<string, unknown>;

function* jsonLines(rows: Iterable<ExportRow>): Generator<string> {
  for (const row of rows) yield `${JSON.stringify(row)}\n`;
}

function* jsonArray(rows: Iterable<ExportRow>): Generator<string> {
  let separator = '';
  yield '[';
  for (const row of rows) {
    yield `${separator}\n${JSON.stringify(row)}`;
    separator = ',';
  }
  yield '\n]\n';
}

function toCell(value: unknown = null): SheetCell {
  if (value === null || typeof value === 'string' || typeof value === 'number') return value;
  return JSON.stringify(value);
}

function* cells(columns: Columns, rows: Iterable<ExportRow>): Generator<SheetCell[]> {
  const names = Object.keys(columns);
  yield names;
  for (const row of rows) yield names.map((name) => toCell(row[name]));
}

async function writeParquet(
  path: string,
  columns: Columns,
  rows: Iterable<ExportRow>,
): Promise<void> {
  const types = Object.entries(columns);
  function* flatRows() {
    for (const row of rows) {
      yield Object.fromEntries(
        types.map(([name, type]) => [
          name,
          type === 'json' ? toCell(row[name]) : (row[name] ?? null),
        ]),
      );
    }
  }
  const { fileWriter, parquetWriteRows } = await import('hyparquet-writer');
  await parquetWriteRows({
    writer: fileWriter(path),
    rows: flatRows(),
    columns: types.map(([name, type]) => ({ name, type: PARQUET_TYPES[type] })),
    rowGroupSize: 5000,
  });
}

/** Rows are written as they come. Only a workbook has to be held whole. */
export function writeRows(
  path: string,
  format: ExportFormat,
  columns: Columns,
  rows: Iterable<ExportRow>,
): Promise<void> {
  switch (format) {
    case 'jsonl':
      return pipeline(jsonLines(rows), createWriteStream(path));
    case 'json':
      return pipeline(jsonArray(rows), createWriteStream(path));
    case 'csv':
      return writeDelimited(path, cells(columns, rows), ',');
    case 'tsv':
      return writeDelimited(path, cells(columns, rows), '\t');
    case 'xlsx':
      return writeWorkbook(path, [{ name: 'Concord', rows: cells(columns, rows) }]);
    case 'parquet':
      return writeParquet(path, columns, rows);
  }
}
