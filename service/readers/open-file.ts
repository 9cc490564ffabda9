import { dirname, join } from 'node:path';
import { parseJson } from '../../core/formats/json-text.ts';
import type { LogFormat } from '../../core/formats/log-format.ts';
import { formatOf, recordOf } from '../../core/formats/read-log.ts';
import type { ImportOptions } from '../../core/import/entries.ts';
import { isJsonObject, type Json, type JsonObject } from '../../core/json.ts';
import { RECORD_LAYOUTS } from '../../core/tables/layouts/index.ts';
import {
  isRatingsHeader,
  type MappedTable,
  mapRecords,
  mapTable,
  tableOfGrid,
} from '../../core/tables/map-table.ts';

import { type Fault, type Located, tableOfRecords } from '../../core/tables/table.ts';
import { chooseSeparator, readCsv } from './csv.ts';
import { type JsonRecord, readJsonRecords } from './json-records.ts';
import { readHead, readText } from './text-stream.ts';
import { type InputFile, readFault } from './walk.ts';
import { readWorkbook } from './xlsx.ts';

/** Tables are held in memory, because their questions depend on all of their labels. */
const MAX_TABLE_CHARACTERS = 250_000_000;
const MAX_TABLE_RECORDS = 5_000_000;
const MAX_WORKBOOK_BYTES = 50_000_000;
/** How much of a file may pass unrecognised before the whole is given up. */
const SAMPLE_RECORDS = 200;
const SAMPLE_CHARACTERS = 200_000;

const JSON_START = /^(?:\{\s*(?:"[^"]|\}|$)|\[\s*(?:[[{\]]|$))/m;

export type OpenedFile =
  /** `first` were read to recognise it. The caller must finish or close `rest`. */
  | { kind: 'log'; format: LogFormat; first: JsonRecord[]; rest: AsyncGenerator<JsonRecord> }
  | { kind: 'ratings'; tables: MappedTable[] }
  /** `sample` is the top of a table whose columns were not understood. */
  | { kind: 'unknown'; reason: string; sample?: MappedTable }
  | { kind: 'damaged'; faults: Fault[] };

/** Tells from its content what a file holds. */
export async function openFile(
  file: InputFile,
  options: ImportOptions,
  onRead?: (bytes: number) => void,
): Promise<OpenedFile> {
  try {
    const magic = (await readHead(file.path, 4)).toString('hex');
    if (magic === '504b0304') return await openWorkbook(file, options);
    if (magic === 'd0cf11e0')
      return unknown('an old or password-protected Office file: save it as xlsx or CSV');
    const head = await headOf(file.path);
    if (head.trim() === '') return unknown('the file is empty');
    if (head.slice(0, 1000).split('\0').length > 3) return unknown('not a text file or a workbook');
    const jsonAt = head.trimStart().split('\n', 5).join('\n').search(JSON_START);
    // JSON below the first line is either a log whose first record is faulty, or a table's cell.
    const table = jsonAt === 0 ? undefined : await openCsv(file, head, options);
    const isTable = table && (table.kind === 'ratings' || jsonAt === -1);
    return isTable ? table : await openJson(file, options, onRead);
  } catch (error) {
    return { kind: 'damaged', faults: [{ location: 'file', reason: readFault(error) }] };
  }
}

function unknown(reason: string, sample?: MappedTable): OpenedFile {
  return { kind: 'unknown', reason, sample };
}

async function headOf(path: string): Promise<string> {
  let head = '';
  try {
    for await (const piece of readText(path)) {
      head += piece;
      if (head.length >= SAMPLE_CHARACTERS) break;
    }
  } catch (error) {
    // What precedes the damage may be worth reading, and the full read will report it.
    if (head === '') throw error;
  }
  return head;
}

async function wholeText(path: string): Promise<string> {
  let text = '';
  for await (const piece of readText(path)) {
    text += piece;
    if (text.length > MAX_TABLE_CHARACTERS) throw tooLarge(MAX_TABLE_CHARACTERS, 'characters');
  }
  return text;
}

function tooLarge(limit: number, unit: string): Error {
  return new Error(`a table may hold ${limit.toLocaleString('en')} ${unit}: split this one`);
}

function choose(tables: MappedTable[]): OpenedFile {
  const mapped = tables.filter(({ mapping }) => typeof mapping !== 'string');
  if (mapped.length > 0) return { kind: 'ratings', tables: mapped };
  const sample = tables.find(({ table }) => table.header.length > 1);
  return typeof sample?.mapping === 'string'
    ? unknown(sample.mapping, sample)
    : unknown('neither JSON nor a table');
}

async function openWorkbook(
  { path, size }: InputFile,
  options: ImportOptions,
): Promise<OpenedFile> {
  const isNamedSo = /\.xls[xm]$/i.test(path);
  if (size > MAX_WORKBOOK_BYTES && isNamedSo)
    throw tooLarge(MAX_WORKBOOK_BYTES, 'bytes as a workbook');
  const sheets =
    size > MAX_WORKBOOK_BYTES ? undefined : await readWorkbook(path).catch(() => undefined);
  if (sheets)
    return choose(
      sheets.map((grid) => mapTable(tableOfGrid(path, 'xlsx', grid, options), options)),
    );
  if (isNamedSo) throw new Error('the workbook is damaged');
  return unknown('a zip archive that is not an xlsx workbook');
}

async function openCsv(
  { path, named }: InputFile,
  head: string,
  options: ImportOptions,
): Promise<OpenedFile> {
  const separator = chooseSeparator(head, options);
  const tableOf = (text: string) =>
    tableOfGrid(path, separator === '\t' ? 'TSV' : 'CSV', readCsv(text, separator), options);
  const top = tableOf(head.slice(0, SAMPLE_CHARACTERS));
  if (isRatingsHeader(top.header, options))
    return choose([mapTable(tableOf(await wholeText(path)), options)]);
  // Prose with commas in it splits into columns too, so in a folder the name must say it is a table.
  return choose(named || /\.[ct]sv(?:\.gz)?$/i.test(path) ? [mapTable(top, options)] : []);
}

async function openJson(
  { path }: InputFile,
  options: ImportOptions,
  onRead?: (bytes: number) => void,
): Promise<OpenedFile> {
  const rest = readJsonRecords(readText(path, onRead));
  const first: JsonRecord[] = [];
  while (first.length < SAMPLE_RECORDS) {
    const next = await rest.next();
    if (next.done) break;
    first.push(next.value);
    const record = 'value' in next.value ? recordOf(next.value.value) : undefined;
    const format = record && formatOf(record);
    if (format) return { kind: 'log', format, first, rest };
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
    const top = tableOfRecords(path, 'JSON', records, faults);
    if (!layout && !isRatingsHeader(top.header, options))
      return unrecognisedJson(first, mapTable(top, options));
    for await (const record of rest) {
      keep(record);
      if (records.length > MAX_TABLE_RECORDS) throw tooLarge(MAX_TABLE_RECORDS, 'records');
    }
    if (!layout) return choose([mapTable(tableOfRecords(path, 'JSON', records, faults), options)]);
    const settings =
      layout.settingsFile && (await readSettings(join(dirname(path), layout.settingsFile)));
    return choose([mapRecords(path, layout, records, faults, { options, settings })]);
  } finally {
    await rest.return(undefined);
  }
}

/** A JSON file with no readable record may be a log that was cut off, so it is never passed over. */
function unrecognisedJson(first: JsonRecord[], sample: MappedTable): OpenedFile {
  const { file, header, faults } = sample.table;
  if (first.length === 0) return unknown('the file holds no records');
  if (first.every((record) => 'fault' in record)) {
    return /\.(?:jsonl?|ndjson)(?:\.gz)?$/i.test(file)
      ? { kind: 'damaged', faults }
      : unknown('neither JSON nor a table');
  }
  const neither = 'not a known log format or a ratings table';
  return header.length > 0 && typeof sample.mapping === 'string'
    ? unknown(`${neither}: ${sample.mapping}`, sample)
    : unknown(neither);
}

function readSettings(path: string): Promise<Json | undefined> {
  return wholeText(path).then(parseJson, () => undefined);
}
