import { MAX_NESTING, type Scan, scanJson } from '../../core/formats/json-text.ts';
import { isMessage } from '../../core/formats/read-log.ts';
import type { Json } from '../../core/json.ts';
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
  let model: Start | undefined;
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
      const isRecord = mark === '{' || mark === '[';
      sawLooseRecord ||= isRecord && !inList;
      const line = `line ${window.line}`;
      const location = inList ? `record ${++count}${window.line > 1 ? `, ${line}` : ''}` : line;
      const scan = await scanRecord(window, maxRecord);
      lastFailed = scan.status !== 'read';
      if (scan.status === 'read') {
        model = startOf(window);
        window.moveTo(scan.end);
        yield { location, value: scan.value };
        continue;
      }
      const tooLong = scan.status === 'incomplete' && window.unread > maxRecord;
      const limit = `longer than the limit of ${maxRecord.toLocaleString('en')} characters`;
      const fault = isRecord ? FAULTS[scan.status] : 'not a JSON object';
      yield { location, fault: tooLong ? limit : fault };
      await passFaulty(window, scan, model ?? startOf(window), inList);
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

/** How a record begins: its indentation, if it starts a line, and its first characters. */
interface Start {
  indent: string | null;
  head: string;
}

function startOf({ text, position, indent }: TextWindow): Start {
  return { indent, head: text.slice(position, position + 600) };
}

/** A faulty record's brackets cannot be trusted, so the next is found by beginning like `model`. */
async function passFaulty(
  window: TextWindow,
  scan: Scan,
  model: Start,
  inList: boolean,
): Promise<void> {
  const { text, position } = window;
  if (!inList || model.indent !== null) {
    await window.seek(new RegExp(`\\n${model.indent ?? ''}[^\\s,}\\]]`, 'g'));
    return;
  }
  const end = scan.status === 'invalid' ? scan.end : position;
  const gap = /^[\w\s.+-]*,(?=\s*[[{])/.exec(text.slice(end, end + 100));
  if (gap) window.moveTo(end + gap[0].length);
  else await window.seek(new RegExp(`,\\s*${openingOf(model.head)}`, 'g'));
}

const SCALAR = String.raw`(?:"[^"]{0,500}"|[\w.+-]+)`;
const FIRST_KEYS = new RegExp(String.raw`^\{\s*("\w+")(?:\s*:\s*${SCALAR}\s*,\s*("\w+"))?`);

/** A pattern for objects that begin with the same keys. One key would also match nested ids. */
function openingOf(json: string): string {
  const [, first, second] = FIRST_KEYS.exec(json) ?? [];
  if (!first) return json.startsWith('[') ? String.raw`\[` : String.raw`\{`;
  return String.raw`\{\s*${first}\s*:` + (second ? String.raw`\s*${SCALAR}\s*,\s*${second}` : '');
}
