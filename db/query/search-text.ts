import type { Snippet } from '../../core/contract/library.ts';
import type { Step } from '../../core/model/trajectory.ts';
import { splitSearch } from '../../core/query/search-terms.ts';
import { isJsonObject, type Json } from '../../core/util/json.ts';
import { literalPattern } from '../../core/util/literal-pattern.ts';

/** One stretch of a transcript. No match runs from one into the next. */
export type SearchPassage = [step: number | null, text: string];

/** One thing that a search asks for. */
export interface SearchTerm {
  /** For the index. Null if the term has no word to look up, so that every item must be read. */
  phrase: string | null;
  /** Whether the index alone decides. Of ASCII punctuation, it knows only the joints of a compound. */
  isExact: boolean;
  find(text: string): RegExpExecArray | null;
  /** A piece of it that reads the same in the stored JSON, to narrow a scan down with. */
  needle: string;
}

/** Scripts that put no space between words. Each character of theirs is indexed as a word. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}--[\p{M}&&\p{sc=Inherited}]]]`;
const LONE = new RegExp(String.raw`[^\p{ASCII}${LETTER}]`, 'gv');
const STARTS_WORD = new RegExp(`^${LETTER}`, 'v');
const ENDS_WORD = new RegExp(`${LETTER}$`, 'v');
const AFTER_LETTER = new RegExp(`(?<=${LETTER})`, 'vy');
const BEFORE_LETTER = new RegExp(`(?=${LETTER})`, 'vy');
const GAP = String.raw`[\s\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]`;
const GAPS = new RegExp(`${GAP}+`);

/** What joins the words of a name, a path or an address, as in `delete_file` or `/etc/passwd`. */
const JOINTS = '_./@-';
const WORD = String.raw`[a-zA-Z0-9\x80-\uffff]`;
const ONE_COMPOUND = new RegExp(`^${WORD}+(?:[${JOINTS}]${WORD}+)+$`);
/** Looks for a joint and then back for the first word, since joints are far rarer than words. */
const COMPOUNDS = new RegExp(
  `[${JOINTS}](?=${WORD})(?<=(${WORD}+).)${WORD}+(?:[${JOINTS}]${WORD}+)*`,
  'g',
);
const JOINT = new RegExp(`([${JOINTS}])`);
/** The first of some characters that are no letters, so that no word of a text can hold one. */
const NONCHARACTERS = 0xfdd0;

const ENCODED_DATA = /[A-Za-z0-9+/]{256}[A-Za-z0-9+/]*=*/g;
/** A shorter last word must match whole: very many words begin with any one or two letters. */
const MIN_PREFIX = 3;
const SNIPPET = { before: 30, after: 160 };

function linesOf(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (Array.isArray(value)) return value.map(linesOf).join('\n');
  if (!isJsonObject(value)) return String(value);
  return Object.entries(value)
    .map(([key, member]) => `${key}: ${linesOf(member)}`)
    .join('\n');
}

/** The system prompt comes last, so that a snippet prefers what is particular to the trajectory. */
export function passagesOf(system: string | null, steps: Step[]): SearchPassage[] {
  const passages = steps.flatMap(({ text, toolCalls, state }, index) =>
    [
      text,
      ...toolCalls.flatMap((call) => [
        `${call.name} ${linesOf(call.arguments)}`,
        call.result ?? '',
      ]),
      linesOf(state),
    ].map((part): SearchPassage => [index + 1, part]),
  );
  passages.push([null, system ?? '']);
  return passages
    .filter(([, text]) => text !== '')
    .map(([step, text]) => [step, text.replace(ENCODED_DATA, '…')]);
}

/** Readies text for SQLite's `ascii` tokenizer, which splits only at ASCII gaps. */
export function indexable(text: string): string {
  if (Buffer.byteLength(text) === text.length) return text;
  return text
    .toWellFormed()
    .toLowerCase()
    .replace(LONE, (character) => (character.trim() === '' ? ' ' : ` ${character} `));
}

/** Each two neighbours in a compound as one word, which the tokenizer will leave whole. */
function linksOf(compound: string): string {
  const parts = compound.split(JOINT);
  const links: string[] = [];
  for (let at = 1; at < parts.length; at += 2) {
    const joint = String.fromCharCode(NONCHARACTERS + JOINTS.indexOf(parts[at] ?? ''));
    links.push(parts[at - 1] + joint + parts[at + 1]);
  }
  return links.join(' ');
}

/** The further phrases to index for some `indexable` text, so that its compounds need no reading. */
export function compoundsIn(text: string): string[] {
  const compounds = Array.from(text.matchAll(COMPOUNDS), ([rest, first]) => first + rest);
  return [...new Set(compounds)].map(linksOf);
}

function holdsAt(edge: RegExp, text: string, index: number): boolean {
  edge.lastIndex = index;
  return edge.test(text);
}

/** A word's edges are tested apart, since a pattern that names every letter is slow to compile. */
function finder(body: string, edges: Record<'start' | 'end', boolean>): SearchTerm['find'] {
  const pattern = new RegExp(body, 'giv');
  return (text) => {
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const isInside =
        (edges.start && holdsAt(AFTER_LETTER, text, found.index)) ||
        (edges.end && holdsAt(BEFORE_LETTER, text, pattern.lastIndex));
      if (!isInside) return found;
      const [first = ' '] = found[0];
      pattern.lastIndex = found.index + first.length;
    }
    return null;
  };
}

function termOf(given: string): SearchTerm {
  const anywhere = given.length > 1 && given.startsWith('*');
  const text = anywhere ? given.slice(1) : given;
  const words = anywhere ? [] : indexable(text).split(GAPS).filter(Boolean);
  const isPlain = words.length > 0 && !GAPS.test(text.replace(/\s/g, ''));
  const isCompound = !anywhere && ONE_COMPOUND.test(indexable(text));
  const isOpen = ENDS_WORD.test(text) && (words.at(-1)?.length ?? 0) >= MIN_PREFIX;
  const body = isPlain
    ? words.map(literalPattern).join(`${GAP}*`)
    : text.split(/\s+/).map(literalPattern).join(String.raw`\s+`);
  const start = !anywhere && STARTS_WORD.test(text);
  const end = !anywhere && !isOpen && ENDS_WORD.test(text);
  const needles = text.match(/[a-zA-Z0-9]+|[^\s"\\/:\p{Cased}\p{C}]/gu) ?? [];
  const phrase = isCompound ? linksOf(indexable(text)) : words.join(' ');
  return {
    phrase: words.length > 0 ? `"${phrase}"${isOpen ? '*' : ''}` : null,
    isExact: isPlain || isCompound,
    find: finder(body, { start, end }),
    needle: needles.toSorted((a, b) => b.length - a.length)[0] ?? '',
  };
}

/** A term matches from the start of a word, or anywhere if it begins with `*`. */
export function parseSearch(search: string): SearchTerm[] {
  return splitSearch(search).map(termOf);
}

/** The first match of the first term that has one. */
export function snippetOf(passages: SearchPassage[], terms: SearchTerm[]): Snippet | null {
  const tidy = (text: string) => text.replace(/\s+/g, ' ').toWellFormed();
  for (const { find } of terms) {
    for (const [step, text] of passages) {
      const found = find(text);
      if (!found) continue;
      const from = Math.max(0, found.index - SNIPPET.before);
      const end = found.index + found[0].length;
      const before = text.slice(from, found.index);
      return {
        step,
        before: tidy(from > 0 ? `…${before.replace(/^\S{0,12}\s+/, '')}` : before),
        match: tidy(found[0]),
        after: tidy(text.slice(end, end + SNIPPET.after)),
      };
    }
  }
  return null;
}
