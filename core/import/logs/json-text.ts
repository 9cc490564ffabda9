import type { Json } from '../../util/json.ts';

/** Deeper values would overflow the stack of code that walks them. */
export const MAX_NESTING = 200;

export type Scan =
  | { status: 'read'; value: Json; end: number }
  /** The brackets balance, so the end is known, but what lies between them is not JSON. */
  | { status: 'invalid'; end: number }
  | { status: 'broken' | 'too-deep' | 'incomplete' };

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const OPEN_OBJECT = 0x7b;
/** A closing bracket's character code is this much higher than its opening bracket's. */
const TO_CLOSER = 2;
const BARE_TOKEN = /[^\s"{}[\],:]*/y;
/** The fewest digits of an integer that a double may round. */
const RISKY_LENGTH = 16;

/**
 * Reads the object or array that opens at `start`. A quick pass over the punctuation finds the end,
 * or gives up at the first misplaced mark, and `JSON.parse` does the rest.
 */
export function scanJson(text: string, start: number): Scan {
  const open: number[] = [];
  const repairs: Repair[] = [];
  let previous = COLON;
  for (let index = start; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code <= 0x20) continue;
    if (code === OPEN_OBJECT + TO_CLOSER || code === OPEN_ARRAY + TO_CLOSER) {
      if (open.pop() !== code - TO_CLOSER) return { status: 'broken' };
      if (open.length === 0) return parse(text, start, index + 1, repairs);
    } else if (code !== COMMA && code !== COLON) {
      const startsMember = previous === COMMA || previous === open.at(-1);
      const mayBeHere = code === QUOTE || open.at(-1) === OPEN_ARRAY;
      if (previous !== COLON && !(startsMember && mayBeHere)) return { status: 'broken' };
      if (code === QUOTE) {
        index = closingQuote(text, index);
      } else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
        if (open.push(code) > MAX_NESTING) return { status: 'too-deep' };
      } else {
        if (open.length === 0) return { status: 'broken' };
        index = passBareToken(text, index, repairs) - 1;
      }
    }
    previous = code;
  }
  return { status: 'incomplete' };
}

/** An object or array that is the whole of `text`, with its numbers kept exact. */
export function parseJson(text: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const scan = scanJson(text, 0);
  return scan.status === 'read' && text.slice(scan.end).trim() === '' ? scan.value : undefined;
}

/** A value as text: a string as it is, anything else as JSON. */
export function textOf(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function closingQuote(text: string, opening: number): number {
  let index = text.indexOf('"', opening + 1);
  while (index !== -1) {
    let before = index - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((index - before) % 2 === 1) return index;
    index = text.indexOf('"', index + 1);
  }
  return text.length;
}

interface Repair {
  start: number;
  end: number;
  json: string;
}

/**
 * Skips an unquoted token. Records a repair for Python's `NaN` and `Infinity`, and for an integer
 * that would be rounded.
 */
function passBareToken(text: string, start: number, repairs: Repair[]): number {
  BARE_TOKEN.lastIndex = start + 1;
  BARE_TOKEN.test(text);
  const end = BARE_TOKEN.lastIndex;
  const token = text.slice(start, end);
  const rounded =
    token.length >= RISKY_LENGTH && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  if (token === 'NaN') repairs.push({ start, end, json: 'null' });
  else if (rounded || token === 'Infinity' || token === '-Infinity') {
    repairs.push({ start, end, json: `"${token}"` });
  }
  return end;
}

function parse(text: string, start: number, end: number, repairs: Repair[]): Scan {
  let json = '';
  let from = start;
  for (const repair of repairs) {
    json += text.slice(from, repair.start) + repair.json;
    from = repair.end;
  }
  try {
    return { status: 'read', value: JSON.parse(json + text.slice(from, end)), end };
  } catch {
    return { status: 'invalid', end };
  }
}
