import { CsvError, parse } from 'csv-parse/sync';
import type { ImportOptions } from '../../../core/import/entries.ts';
import { unguardFormula } from '../../../core/import/tables/formula-guard.ts';
import { findHeader, isRatingsHeader } from '../../../core/import/tables/map-table.ts';
import type { Grid } from '../../../core/import/tables/table.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** Python's csv module writes `\r\r\n` on Windows unless it is told not to. */
const LINE_ENDS = ['\r\r\n', '\r\n', '\n', '\r'];
const LINE_END = /\r{0,2}\n|\r/g;
const SAMPLE_LINES = 60;

/** The separator that gives a ratings header, or else the widest header. */
export function chooseSeparator(head: string, options: ImportOptions): string {
  const sample = head.split(LINE_END, SAMPLE_LINES).join('\n');
  const scores = SEPARATORS.map((separator) => {
    const cells = findHeader(readCsv(sample, separator).rows, options)?.cells ?? [];
    const header = cells.map((cell) => cell.trim());
    return isRatingsHeader(header, options) ? Number.POSITIVE_INFINITY : header.length;
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] ?? ',';
}

/** A row with a stray quote is read as one line, so that it cannot swallow the rows after it. */
export function readCsv(text: string, delimiter: string): Grid {
  const grid: Grid = { rows: [], faults: [] };
  const settings = { delimiter, record_delimiter: LINE_ENDS, relax_column_count: true };
  let rest: Buffer = Buffer.from(text);
  let line = 1;
  const add = (cells: string[]) => {
    grid.rows.push({
      location: `line ${line}`,
      cells: cells.map(unguardFormula),
    });
    line += 1;
    for (const cell of cells) line += cell.match(LINE_END)?.length ?? 0;
  };

  while (rest.length > 0) {
    let done = 0;
    try {
      parse(rest, {
        ...settings,
        on_record(cells: string[], { bytes }) {
          add(cells);
          done = bytes;
          return null;
        },
      });
      break;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
    const [faulty, after] = splitLine(rest.subarray(done));
    const cells = readLoosely(faulty, delimiter);
    if (cells) add(cells);
    else
      grid.faults.push({
        location: `line ${line++}`,
        reason: 'a quote is opened and never closed',
      });
    rest = after;
  }
  return grid;
}

function splitLine(bytes: Buffer): [line: Buffer, rest: Buffer] {
  const end = bytes.findIndex((byte) => byte === 0x0a || byte === 0x0d);
  if (end === -1) return [bytes, Buffer.alloc(0)];
  const ending =
    LINE_ENDS.find((mark) => bytes.toString('latin1', end, end + mark.length) === mark) ?? '\n';
  return [bytes.subarray(0, end), bytes.subarray(end + ending.length)];
}

/** Accepts a stray quote, as in `5" disk`, and spaces around a quoted value. */
function readLoosely(line: Buffer, delimiter: string): string[] | undefined {
  for (const leniency of [{ trim: true }, { relax_quotes: true }]) {
    try {
      return parse(line, { delimiter, ...leniency })[0];
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  return undefined;
}
