/**
 * Finds the values that are assigned to secret-looking names in JSON, YAML, XML, code, shell
 * commands and prose. The text may itself be escaped inside a string. Each value is read only once,
 * and every repeat in the patterns is bounded, so the time is linear in the length of the text.
 */
import type { UnitRange } from '../model/evidence.ts';
import { secretNamed } from './secret-names.ts';

const NAME = String.raw`(?<![\w.-])(?:(?:api|access|secret|private) key|[\w.-]{2,100})|密码|口令|密钥`;
const QUOTE = String.raw`\\{0,15}["']`;
/** What can stand between a name and its value. */
const SEPARATORS = [
  String.raw`(?:${QUOTE})?\]?[ \t]{0,40}(?::=|=>|[:=：](?![:=]))`,
  String.raw`(?<=<[\w.-]{2,100})>`,
  String.raw`(?<=--[\w-]{2,100}) (?!-)`,
  String.raw`(?: (?:for|of|to)(?: [\w@.'’-]{1,60}){1,4}?)? is:?(?= )`,
  '[是为][:：]?',
  // A list of settings, as Kubernetes, cloud providers and .NET write them.
  String.raw`(?:${QUOTE},?|,|\s|\\n)(?:\s|\\n){0,60}(?:${QUOTE})?value(?:${QUOTE})?[:=]`,
  // The arguments of a call such as `define('DB_PASSWORD', 'a')`.
  String.raw`(?<=\w\(${QUOTE}[\w.-]{2,100})${QUOTE},(?= ?${QUOTE})`,
];
const NAMED = new RegExp(String.raw`(${NAME})(${SEPARATORS.join('|')})([ \t]{0,40})`, 'gi');

const NO_SECRET = /^(?:true|false|null|none|nil|undefined)$/i;
/** How far to look along a line to tell what kind of line it is. */
const NEARBY = 200;

const OPENING = /(\\{0,15})("""|'''|["'`])/y;
const SCHEME = /(?:Bearer|Basic|Token) /iy;
const BLOCK_SIGN = /(?:[|>][+-]?)?(?=\r?\n|\\n)/y;
const INDENT = /(?:\r?\n|\\n)([ \t]*)/y;
const LINE_START = /(?:^|\n|\\n)([ \t]*(?:- |export )?)$/;

/**
 * Where an unquoted value ends. Each pattern also stops at the end of a string that holds the text.
 */
const ENDS = {
  word: /[\s&]|[,;](?=\s|$|\w{1,40}=)|\\{1,15}[nrt"']|["'`](?!\w)/g,
  phrase: /[\r\n，。]|[.,;](?=\s|$)|\\{1,15}[nr"]|["'`](?=[\s,)}\]]|$)/g,
  line: /[\r\n]|\\{1,15}[nr"]|"(?=[,}\]])/g,
  scalar: /[\s,}\]\\]/g,
  element: /<\/|[\r\n]/g,
  list: /\]/g,
  latin: /[^!-~]|["\\]/g,
  setting: /[;\r\n"']|\\{1,15}[nr"']/g,
};

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOf(kind: keyof typeof ENDS, text: string, start: number): number {
  return matchAt(ENDS[kind], text, start)?.index ?? text.length;
}

/** A string within a string has 1, 3 or 7 backslashes before its quotes, and more before those inside. */
function closingQuote(text: string, start: number, escapes: number, quote: string): number {
  let backslashes = 0;
  for (let at = start; at < text.length; at++) {
    if (text.startsWith(quote, at) && backslashes % (2 * escapes + 2) === escapes) {
      // SQL and YAML write a quote inside a string as two.
      if (quote !== "'" || text[at + 1] !== "'") return at - escapes;
      at += 1;
    } else if (text[at] === '\n' && quote.length === 1) return at;
    backslashes = text[at] === '\\' ? backslashes + 1 : 0;
  }
  return text.length;
}

/** The end of a YAML block: the lines below a key that are indented further than the key. */
function endOfBlock(text: string, start: number, indent: number): number {
  let end = start;
  for (;;) {
    const line = matchAt(INDENT, text, end);
    if (!line || (line[1]?.length ?? 0) <= indent) return end;
    end = endOf('line', text, end + line[0].length);
  }
}

function valueAfter(found: RegExpExecArray, isPassword: boolean): UnitRange {
  const { input: text, index, 0: whole, 2: separator = '', 3: gap } = found;
  const start = index + whole.length;
  const upTo = (kind: keyof typeof ENDS, from = start) => ({
    start: from,
    end: endOf(kind, text, from),
  });
  if (separator === '>') return upTo('element');

  const opening = matchAt(OPENING, text, start);
  if (opening) {
    const { 0: mark, 1: escapes = '', 2: quote = '' } = opening;
    const from = start + mark.length;
    // As in `input("Password: ")`, where the quote closes a string.
    if (gap && /^\)|^[,}] ?["'\n]/.test(text.slice(from, from + 3)) && !/["']/.test(separator))
      return { start, end: start };
    return { start: from, end: closingQuote(text, from, escapes.length, quote) };
  }
  if (text[start] === '[') return upTo('list', start + 1);
  // The value is an object, whose own names are matched later.
  if (/^\{\s*\\*["'\n}]/.test(text.slice(start, start + 20))) return { start, end: start };
  const scheme = matchAt(SCHEME, text, start);
  if (scheme) return upTo('word', start + scheme[0].length);

  const before = LINE_START.exec(text.slice(Math.max(0, index - NEARBY), index));
  const block = before && separator.endsWith(':') && matchAt(BLOCK_SIGN, text, start);
  if (block) {
    const from = start + block[0].length;
    return { start: from, end: endOfBlock(text, from, before[1]?.length ?? 0) };
  }
  const word = upTo('word');
  if (/ is:?$/i.test(separator)) {
    // "The token is invalid" holds no secret, but a word with a digit or a symbol in it may be one.
    const isOdd = /[^\p{L}.!?]/u.test(text.slice(start, word.end));
    return isOdd || separator.endsWith(':') ? word : { start, end: start };
  }
  if (/^[是为]/.test(separator)) return { start, end: endOf('latin', text, start) };
  // In a connection string, only a semicolon ends a value.
  if (separator === '=' && text[index - 1] === ';') return upTo('setting');
  const isAssignment = separator === '=' || separator === ' ';
  // In `TOKEN=abc ./deploy`, the rest of the line is a command that a rater must see.
  if (isAssignment && !(before && isPassword)) return word;
  if (isAssignment)
    return /^ +\p{L}+(?: \p{L}+)*$/u.test(restOfLine(text, word.end)) ? upTo('line') : word;
  if (/["']/.test(separator)) return upTo('scalar');
  if (before || /value:$/i.test(separator)) return upTo('line');
  return isPassword ? upTo('phrase') : word;
}

function restOfLine(text: string, start: number): string {
  const near = text.slice(start, start + NEARBY);
  return near.slice(0, endOf('line', near, 0));
}

export function findNamedSecrets(text: string): UnitRange[] {
  const ranges: UnitRange[] = [];
  for (let found = matchAt(NAMED, text, 0); found; ) {
    // The `n` of an escaped line break is no part of the name.
    const name = (found[1] ?? '').slice(text[found.index - 1] === '\\' ? 1 : 0);
    const kind = secretNamed(name);
    let next = found.index + (found[1]?.length ?? 1);
    if (kind) {
      const range = valueAfter(found, kind === 'password');
      const value = text.slice(range.start, range.end).trim();
      if (value !== '' && !NO_SECRET.test(value)) ranges.push(range);
      next = Math.max(next, range.end);
    }
    found = matchAt(NAMED, text, next);
  }
  return ranges;
}
