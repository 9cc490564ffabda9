import type { Json } from './json.ts';

/**
 * Reads JSON and Python's `repr` of the same data, which logs use interchangeably. It keeps the
 * position of every value, so that text shown as fields can still be traced to its source.
 */
export type LiteralNode =
  | LiteralScalar
  | { kind: 'list'; items: LiteralNode[] }
  | { kind: 'map'; entries: [key: string, value: LiteralNode][] };

export interface LiteralScalar {
  kind: 'scalar';
  value: Json;
  /** What to show: a string's decoded content, or any other value as it was written. */
  text: string;
  /** Where `text` starts in the source. */
  start: number;
  /** Only if escapes were decoded: the source index of each unit of `text`, and of its end. */
  offsets?: number[];
}

const MAX_DEPTH = 64;
const WORDS = new Map<string, Json>([
  ['true', true],
  ['True', true],
  ['false', false],
  ['False', false],
  ['null', null],
  ['None', null],
]);
const CLOSERS: Record<string, string> = { '{': '}', '[': ']', '(': ')' };
const SIMPLE_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };
const SPACE = /[ \t\r\n]*/y;
const UNESCAPED = /[^"'\\]*/y;
const BARE_VALUE = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|[A-Za-z]+/y;
const CODE_ESCAPE = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y;

class LiteralReader {
  private readonly source: string;
  index: number;

  constructor(source: string, start: number) {
    this.source = source;
    this.index = start;
  }

  node(depth = 0): LiteralNode | undefined {
    this.match(SPACE);
    const opener = this.source.charAt(this.index);
    if (opener === '"' || opener === "'") return this.string(opener);
    const closer = CLOSERS[opener];
    if (closer === undefined) return this.bare();
    return depth < MAX_DEPTH ? this.collection(closer, depth + 1) : undefined;
  }

  private collection(closer: string, depth: number): LiteralNode | undefined {
    const items: LiteralNode[] = [];
    const entries: [string, LiteralNode][] = [];
    this.index += 1;
    let more = true;
    while (!this.take(closer)) {
      const first = more ? this.node(depth) : undefined;
      if (!first) return undefined;
      if (closer === '}') {
        const value = this.take(':') ? this.node(depth) : undefined;
        if (!value || first.kind !== 'scalar') return undefined;
        entries.push([first.text, value]);
      } else {
        items.push(first);
      }
      more = this.take(',');
    }
    return closer === '}' ? { kind: 'map', entries } : { kind: 'list', items };
  }

  private string(quote: string): LiteralScalar | undefined {
    const start = ++this.index;
    // Most strings have no escape, and one slice is far faster than reading unit by unit.
    let text = this.match(UNESCAPED) ?? '';
    let offsets: number[] | undefined;
    while (this.index < this.source.length) {
      const at = this.index;
      const unit = this.source.charAt(this.index++);
      if (unit === quote) {
        offsets?.push(at);
        return { kind: 'scalar', value: text, text, start, offsets };
      }
      if (unit === '\\') offsets ??= Array.from({ length: text.length }, (_, i) => start + i);
      const decoded = unit === '\\' ? this.escape() : unit;
      for (let i = 0; i < decoded.length; i++) offsets?.push(at);
      text += decoded;
    }
    return undefined;
  }

  private escape(): string {
    const code = this.match(CODE_ESCAPE);
    if (code) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    const letter = this.source.charAt(this.index++);
    return SIMPLE_ESCAPES[letter] ?? (`\\'"/`.includes(letter) ? letter : `\\${letter}`);
  }

  private bare(): LiteralScalar | undefined {
    const start = this.index;
    const text = this.match(BARE_VALUE);
    if (text === undefined) return undefined;
    const value = /\d/.test(text) ? exactNumber(text) : WORDS.get(text);
    return value === undefined ? undefined : { kind: 'scalar', value, text, start };
  }

  private take(mark: string): boolean {
    this.match(SPACE);
    if (this.source[this.index] !== mark) return false;
    this.index += 1;
    return true;
  }

  private match(pattern: RegExp): string | undefined {
    const start = this.index;
    pattern.lastIndex = start;
    if (!pattern.test(this.source)) return undefined;
    this.index = pattern.lastIndex;
    return this.source.slice(start, this.index);
  }
}

/** An account number past 2^53 stays text rather than turn into a different number. */
function exactNumber(text: string): number | string {
  const number = Number(text);
  const exact = /^-?\d+$/.test(text) ? Number.isSafeInteger(number) : Number.isFinite(number);
  return exact ? number : text;
}

function toJson(node: LiteralNode): Json {
  if (node.kind === 'scalar') return node.value;
  if (node.kind === 'list') return node.items.map(toJson);
  return Object.fromEntries(node.entries.map(([key, value]) => [key, toJson(value)]));
}

/** Reads the one value that begins at `start`, and says where it ends. */
export function readLiteral(text: string, start: number): { value: Json; end: number } | undefined {
  const reader = new LiteralReader(text, start);
  const node = reader.node();
  return node && { value: toJson(node), end: reader.index };
}

/** Undefined unless the whole text is one value. */
export function parseLiteralTree(text: string): LiteralNode | undefined {
  const reader = new LiteralReader(text, 0);
  const node = reader.node();
  return text.slice(reader.index).trim() === '' ? node : undefined;
}

export function parseLiteral(text: string): Json | undefined {
  const node = parseLiteralTree(text);
  return node && toJson(node);
}
