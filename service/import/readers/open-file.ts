import type { ImportOptions } from '../../../core/import/entries.ts';
import { concord } from '../../../core/import/logs/concord.ts';
import { LOG_FORMATS } from '../../../core/import/logs/index.ts';
import { parseJson } from '../../../core/import/logs/json-text.ts';
import type { LogFormat } from '../../../core/import/logs/log-format.ts';
import { formatOf, recordOf } from '../../../core/import/logs/read-log.ts';
import { mappedFormat } from '../../../core/import/mapping/mapped-format.ts';
import { RECORD_LAYOUTS } from '../../../core/import/tables/layouts/index.ts';
import {
  isRatingsHeader,
  type MappedTable,
  mapRecords,
  mapTable,
  tableOfGrid,
} from '../../../core/import/tables/map-table.ts';
import {
  type Fault,
  type InputTable,
  type Located,
  tableOfRecords,
} from '../../../core/import/tables/table.ts';
import { RETURN_OPENING } from '../../../core/packets/work.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../core/util/json.ts';
import { type Content, readHead, tooLarge } from './content.ts';
import { chooseSeparator, readCsv } from './csv.ts';
import { type JsonRecord, MAX_RECORD, readJsonRecords } from './json-records.ts';
import { readParquetRecords } from './parquet.ts';
import { readText } from './text-stream.ts';
import { type InputFile, readFault } from './walk.ts';
import { readWorkbook } from './xlsx.ts';

/** Tables are held in memory, because their questions depend on all of their labels. */
const MAX_TABLE_CHARACTERS = 250_000_000;
const MAX_TABLE_RECORDS = 5_000_000;
const MAX_WORKBOOK_BYTES = 50_000_000;
/** How much of a file is tried before the file is reported as unrecognised. */
const SAMPLE_RECORDS = 200;
const SAMPLE_CHARACTERS = 200_000;
const MAX_GLANCED_BYTES = 4_000_000;
const SHOWN_RECORDS = 5;

/** The columns that tell Concord's own export of trajectories from a ratings table. */
const EXPORTED_COLUMNS = ['run', 'task', 'context', 'steps'];

const JSON_START = /^(?:\{\s*(?:"[^"]|\}|$)|\[\s*(?:[[{\]]|$))/m;

export type OpenedFile =
  /**
   * `first` holds the records that were read to recognise the log. The caller must finish or close
   * `rest`.
   */
  | {
      kind: 'log';
      format: LogFormat;
      formats: LogFormat[];
      first: JsonRecord[];
      rest: AsyncGenerator<JsonRecord>;
      /** Only the top of the file was read. */
      isPart?: boolean;
    }
  | { kind: 'ratings'; tables: MappedTable[] }
  /**
   * `sample` is the top of a table whose columns were not understood, and `records` its first few
   * rows.
   */
  | { kind: 'unknown'; reason: string; sample?: MappedTable; records: JsonObject[] }
  | { kind: 'damaged'; faults: Fault[] };

interface Opening {
  /** Called with the number of bytes that have been read. */
  onRead?: (bytes: number) => void;
  /** Reads only as much of a table as it takes to recognise it. */
  topOnly?: boolean;
}

/** Recognises what a file holds by its content. */
export async function openFile(
  file: InputFile,
  options: ImportOptions,
  opening: Opening = {},
): Promise<OpenedFile> {
  try {
    const magic = (await readHead(file, 4)).toString('hex');
    if (magic === '504b0304') return await openWorkbook(file, options);
    if (magic === 'd0cf11e0')
      return unknown('an old or password-protected Office file: save it as xlsx or CSV');
    if (magic === '53514c69')
      return unknown('a database: if it is a rater’s packet, use "concord merge"');
    if (magic === '50415231') {
      const rows = readParquetRecords(file, opening.onRead);
      return await openRecords(file, 'Parquet', rows, options, opening);
    }
    const head = await headOf(file);
    if (head.trim() === '') return unknown('the file is empty');
    if (RETURN_OPENING.test(head))
      return unknown('a rater’s return file, which is merged, not imported: use "concord merge"');
    if (head.slice(0, 1000).split('\0').length > 3) return unknown('not a text file or a workbook');
    const jsonAt = head.trimStart().split('\n', 5).join('\n').search(JSON_START);
    // JSON below the first line is either a log whose first record is faulty, or a table's cell.
    const table = jsonAt === 0 ? undefined : await openCsv(file, head, options, opening);
    if (table && (table.kind !== 'unknown' || jsonAt === -1)) return table;
    const records = readJsonRecords(
      readText(file, opening.onRead),
      MAX_RECORD,
      formatsFor(options),
    );
    return await openRecords(file, 'JSON', records, options, opening);
  } catch (error) {
    return { kind: 'damaged', faults: [{ location: 'file', reason: readFault(error) }] };
  }
}

/**
 * The user's mapping is tried first. Records that it does not fit are tried on the built-in
 * formats.
 */
function formatsFor({ mapping }: ImportOptions): LogFormat[] {
  return mapping ? [mappedFormat(mapping), ...LOG_FORMATS] : LOG_FORMATS;
}

function unknown(reason: string, sample?: MappedTable, records?: JsonObject[]): OpenedFile {
  const shown = records ?? (sample ? recordsOf(sample.table) : []).map(({ value }) => value);
  return { kind: 'unknown', reason, sample, records: shown.slice(0, SHOWN_RECORDS) };
}

/** Each row's cells, under the names that the header gives them. */
function recordsOf({ header, rows }: InputTable): Located<JsonObject>[] {
  return rows.map(({ location, cells }) => ({
    location,
    value: Object.fromEntries(header.map((name, column) => [name, cells[column] ?? ''])),
  }));
}

/** If only the top of the table was read, its last row is cut short and is left out. */
async function* rowsOf(table: InputTable, isTop: boolean): AsyncGenerator<JsonRecord> {
  yield* recordsOf(table).slice(0, isTop ? -1 : undefined);
  if (!isTop) yield* table.faults.map(({ location, reason }) => ({ location, fault: reason }));
}

async function headOf(content: Content): Promise<string> {
  let head = '';
  try {
    for await (const piece of readText(content)) {
      head += piece;
      if (head.length >= SAMPLE_CHARACTERS) break;
    }
  } catch (error) {
    // The text before the damage may be usable, and the full read will report the damage.
    if (head === '') throw error;
  }
  return head;
}

async function wholeText(content: Content): Promise<string> {
  let text = '';
  for await (const piece of readText(content)) {
    text += piece;
    if (text.length > MAX_TABLE_CHARACTERS)
      throw tooLarge('a table', MAX_TABLE_CHARACTERS, 'characters');
  }
  return text;
}

function choose(tables: MappedTable[]): OpenedFile {
  const mapped = tables.filter(({ mapping }) => typeof mapping !== 'string');
  if (mapped.length > 0) return { kind: 'ratings', tables: mapped };
  const sample = tables.find(({ table }) => table.header.length > 1);
  return typeof sample?.mapping === 'string'
    ? unknown(sample.mapping, sample)
    : unknown('neither JSON nor a table');
}

async function openWorkbook(file: InputFile, options: ImportOptions): Promise<OpenedFile> {
  const { path, size } = file;
  const isNamedSo = /\.xls[xm]$/i.test(path);
  if (size > MAX_WORKBOOK_BYTES && isNamedSo)
    throw tooLarge('a table', MAX_WORKBOOK_BYTES, 'bytes as a workbook');
  const sheets =
    size > MAX_WORKBOOK_BYTES ? undefined : await readWorkbook(file).catch(() => undefined);
  if (sheets)
    return choose(
      sheets.map((grid) => mapTable(tableOfGrid(path, 'xlsx', grid, options), options)),
    );
  if (isNamedSo) throw new Error('the workbook is damaged');
  return unknown('an Office file that is not an xlsx workbook');
}

async function openCsv(
  file: InputFile,
  head: string,
  options: ImportOptions,
  { topOnly }: Opening,
): Promise<OpenedFile> {
  const { path, named } = file;
  const separator = chooseSeparator(head, options);
  const tableOf = (text: string) =>
    tableOfGrid(path, separator === '\t' ? 'TSV' : 'CSV', readCsv(text, separator), options);
  const top = tableOf(head.slice(0, SAMPLE_CHARACTERS));
  const isExport = EXPORTED_COLUMNS.every((name) => top.header.includes(name));
  const format = isExport ? concord : options.mapping && mappedFormat(options.mapping);
  if (format && top.header.length > 1) {
    // One long cell can fill the whole sample, so the header alone is tried too.
    const blank = Object.fromEntries(top.header.map((name) => [name, name]));
    if ([blank, ...recordsOf(top).map(({ value }) => value)].some(format.matches)) {
      const table = topOnly && file.size > MAX_GLANCED_BYTES ? top : tableOf(await wholeText(file));
      const rest = rowsOf(table, table === top);
      return { kind: 'log', format, formats: [format], first: [], rest, isPart: table === top };
    }
  }
  const whole = async () => (topOnly ? top : tableOf(await wholeText(file)));
  if (isRatingsHeader(top.header, options)) return choose([mapTable(await whole(), options)]);
  // Prose with commas also splits into columns, so a file found in a folder needs a table's
  // extension.
  return choose(named || /\.[ct]sv(?:\.gz)?$/i.test(path) ? [mapTable(top, options)] : []);
}

async function openRecords(
  file: InputFile,
  container: string,
  rest: AsyncGenerator<JsonRecord>,
  options: ImportOptions,
  { topOnly }: Opening,
): Promise<OpenedFile> {
  const { path } = file;
  const formats = formatsFor(options);
  const first: JsonRecord[] = [];
  while (first.length < SAMPLE_RECORDS) {
    const next = await rest.next();
    if (next.done) break;
    first.push(next.value);
    const record =
      'value' in next.value ? (next.value.wrapper ?? recordOf(next.value.value)) : undefined;
    const format = record && formatOf(record, formats);
    if (format) return { kind: 'log', format, formats, first, rest };
  }

  try {
    const records: Located<JsonObject>[] = [];
    const faults: Fault[] = [];
    const keep = (record: JsonRecord) => {
      const { location } = record;
      if ('fault' in record) faults.push({ location, reason: record.fault });
      else if (isJsonObject(record.value)) records.push({ location, value: record.value });
      else faults.push({ location, reason: 'not a JSON object' });
    };
    first.forEach(keep);
    const layout = RECORD_LAYOUTS.find(({ matches }) =>
      records.some(({ value }) => matches(value)),
    );
    const top = tableOfRecords(path, container, records, faults);
    if (!layout && !isRatingsHeader(top.header, options))
      return unrecognised(first, mapTable(top, options));
    for await (const record of topOnly ? [] : rest) {
      keep(record);
      if (records.length > MAX_TABLE_RECORDS)
        throw tooLarge('a table', MAX_TABLE_RECORDS, 'records');
    }
    if (!layout)
      return choose([mapTable(tableOfRecords(path, container, records, faults), options)]);
    const settings = layout.settingsFile && (await readSettings(file, layout.settingsFile));
    return choose([mapRecords(path, layout, records, faults, { options, settings })]);
  } finally {
    await rest.return(undefined);
  }
}

/**
 * A JSON file with no readable record may be a truncated log, so it is reported as damaged, not
 * skipped.
 */
function unrecognised(first: JsonRecord[], sample: MappedTable): OpenedFile {
  const { file, header, faults } = sample.table;
  if (first.length === 0) return unknown('the file holds no records');
  if (first.every((record) => 'fault' in record)) {
    return /\.(?:jsonl?|ndjson|parquet)(?:\.gz)?$/i.test(file)
      ? { kind: 'damaged', faults }
      : unknown('neither JSON nor a table');
  }
  const neither = 'not a known log format or a ratings table';
  const records = first.flatMap((record): JsonObject[] => {
    const value = 'value' in record && recordOf(record.value);
    return value ? [value] : [];
  });
  return header.length > 0 && typeof sample.mapping === 'string'
    ? unknown(`${neither}: ${sample.mapping}`, sample, records)
    : unknown(neither, undefined, records);
}

async function readSettings({ tree, route }: InputFile, path: string): Promise<Json | undefined> {
  const content = tree.file([...route.slice(0, -1), ...path.split('/')]);
  return content && wholeText(content).then(parseJson, () => undefined);
}
