import { MAX_NESTING, type Scan, scanJson } from '../../core/formats/json-text.ts';
import { isMessage } from '../../core/formats/read-log.ts';
import { isJsonObject, type Json } from '../../core/json.ts';
import { TextWindow } from './text-window.ts';
import { readFault } from './walk.ts';

/** In characters. Half of the longest string that JavaScript can hold. */
const MAX_RECORD = 250_000_000;

export type JsonRecord = { location: string } & ({ value: Json } | { fault: string });

const FAULTS = {
  invalid: 'not valid JSON',
  broken: 'not valid JSON',
  incomplete: 'not valid JSON: it is cut off, or a quote or bracket is never closed',
  'too-deep': `nested more than ${MAX_NESTING} levels deep`,
};

/**
 * Splits text into records: the elements of an array, JSON Lines, or whole documents. Only the
 * record in hand is held in memory, and reading resumes after one that is malformed.
 */
export async function* readJsonRecords(
  chunks: AsyncGenerator<string>,
  maxRecord = MAX_RECORD,
): AsyncGenerator<JsonRecord> {
  const window = new TextWindow(chunks);
  let inList = false;
  let sawLooseRecord = false;
  let count = 0;
  let lastGood: Json = null;
  let lastFailed = false;
  try {
    while (await window.seek(/[^\s,]/g)) {
      const mark = window.text[window.position];
      const closesList: boolean = inList && mark === ']';
      if (closesList || (mark === '[' && !inList && !sawLooseRecord && (await isList(window)))) {
        inList = !closesList;
        window.moveTo(window.position + 1);
        continue;
      }
      sawLooseRecord ||= !inList;
      const line = `line ${window.line}`;
      const location = inList ? `record ${++count}${window.line > 1 ? `, ${line}` : ''}` : line;
      const scan = await scanRecord(window, maxRecord);
      lastFailed = scan.status !== 'read';
      if (scan.status === 'read') {
        lastGood = scan.value;
        window.moveTo(scan.end);
        yield { location, value: scan.value };
        continue;
      }
      const tooLong = scan.status === 'incomplete' && window.unread > maxRecord;
      const limit = `longer than the limit of ${maxRecord.toLocaleString('en')} characters`;
      yield { location, fault: tooLong ? limit : FAULTS[scan.status] };
      await passFaulty(window, scan, inList, lastGood);
    }
    const location = `line ${window.line}`;
    if (window.failure) yield { location, fault: readFault(window.failure) };
    else if (inList && !lastFailed) {
      yield { location, fault: `the file is cut off after record ${count}: its list never closes` };
    }
  } finally {
    await chunks.return(undefined);
  }
}

async function scanRecord(window: TextWindow, limit: number, offset = 0): Promise<Scan> {
  for (;;) {
    const start = window.position + offset;
    if (!'{['.includes(window.text.charAt(start))) return { status: 'broken' };
    const scan = scanJson(window.text, start);
    if (scan.status !== 'incomplete' || !(await window.grow(limit))) return scan;
  }
}

/** Tells a list of records from an array that is itself one, as in a file of conversations. */
async function isList(window: TextWindow): Promise<boolean> {
  const opening = /\[\s*/y;
  opening.lastIndex = window.position;
  const first = await scanRecord(window, MAX_RECORD, opening.exec(window.text)?.[0].length);
  if (first.status === 'read') return !isMessage(first.value);
  const nextLineOpensArray = /.*\r?\n\[/y;
  nextLineOpensArray.lastIndex = window.position;
  return !nextLineOpensArray.test(window.text);
}

/** A faulty record's brackets cannot be trusted, so the next record is found by how it begins. */
async function passFaulty(window: TextWindow, scan: Scan, inList: boolean, model: Json) {
  const { text, position, indent } = window;
  const end = scan.status === 'invalid' ? scan.end : position;
  if (inList && indent === null) {
    const opening = openingOf(
      isJsonObject(model) ? sketchOf(model) : text.slice(position, position + 400),
    );
    // A stray value, or a record whose brackets balance, ends at the next comma.
    const isStray = !'{['.includes(text.charAt(position));
    window.moveTo(Math.max(end, position + 1));
    const follows = /^\s*,\s*[[{]/.test(text.slice(end, end + 100));
    if (isStray) await window.seek(/[{\]]/g);
    else if (!follows) await window.seek(new RegExp(`,\\s*${opening}`, 'g'));
  } else {
    await window.seek(new RegExp(`\\n${indent ?? ''}[^\\s,}\\]]`, 'g'));
  }
}

/** The record's first two members as JSON, with their values emptied. */
function sketchOf(record: Record<string, Json>): string {
  const members = Object.entries(record).slice(0, 2);
  return JSON.stringify(
    Object.fromEntries(
      members.map(([key, value]) => [key, value && typeof value === 'object' ? [] : 0]),
    ),
  );
}

const SCALAR = String.raw`(?:"[^"]{0,500}"|[\w.+-]+)`;
const FIRST_KEYS = new RegExp(String.raw`^\{\s*("\w+")(?:\s*:\s*${SCALAR}\s*,\s*("\w+"))?`);

/** A pattern for objects that begin with the same keys. One key would also match nested ids. */
function openingOf(json: string): string {
  const [, first, second] = FIRST_KEYS.exec(json) ?? [];
  if (!first) return json.startsWith('[') ? String.raw`\[` : String.raw`\{`;
  return String.raw`\{\s*${first}\s*:` + (second ? String.raw`\s*${SCALAR}\s*,\s*${second}` : '');
}
