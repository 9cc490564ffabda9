import { RE2JS } from 're2js';
import { messageOf } from '../../util/errors.ts';
import type { Truth, Unknown } from './truth.ts';

const MAX_INSTRUCTIONS = 2000;
/** A pattern that compiles to at most this many instructions may search text of any length. */
const FREE_INSTRUCTIONS = 250;
/**
 * A larger pattern's work is its instructions above the free number, times the characters searched.
 */
const WORK_PER_RULE = 50_000_000;
const WORK_PER_TRAJECTORY = 150_000_000;
/** How far beyond a match the search for a longer or earlier one looks. */
const LOOKAHEAD = 512;
const CACHE_SIZE = 256;

const compiled = new Map<string, RE2JS>();

export function compile(pattern: string): RE2JS {
  const known = compiled.get(pattern);
  if (known) return known;
  if (compiled.size === CACHE_SIZE) compiled.clear();
  const expression = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
  compiled.set(pattern, expression);
  return expression;
}

export function faultInPattern(pattern: string): string | undefined {
  try {
    const fits = compile(pattern).programSize() <= MAX_INSTRUCTIONS;
    return fits ? undefined : 'This pattern is too large. Shorten it, or lower its repeat counts.';
  } catch (error) {
    const cause = messageOf(error).replace('error parsing regexp: ', '').replace('(?i)', '');
    return `Not an RE2 pattern, which has no lookaround or backreferences: ${cause}`;
  }
}

export const TOO_MUCH: Unknown = { because: 'there is too much text to search' };
const TOO_MANY: Unknown = { because: 'its pattern has too many matches' };

/**
 * Searches in linear time, within a limit that only very large patterns or tens of thousands of
 * matches can reach. The limit counts work rather than seconds, so that a verdict does not depend
 * on the machine.
 */
export class Searcher {
  private spent = 0;
  private limit = WORK_PER_RULE;

  beginRule(): void {
    this.limit = Math.min(this.spent + WORK_PER_RULE, WORK_PER_TRAJECTORY);
  }

  /** Counts work against the limit. False, with nothing counted, if too little is left. */
  spend(work: number): boolean {
    if (this.spent + work > this.limit) return false;
    this.spent += work;
    return true;
  }

  test(pattern: string, text: string): Truth {
    const expression = compile(pattern);
    const excess = Math.max(0, expression.programSize() - FREE_INSTRUCTIONS);
    return this.spend(excess * text.length) ? expression.test(text) : TOO_MUCH;
  }

  /** Yields each match's first captured group, or the whole match if no group took part. */
  *extract(pattern: string, text: string): Generator<string | Unknown> {
    const isThere = this.test(pattern, text);
    if (isThere !== true) {
      if (isThere) yield isThere;
      return;
    }
    for (let from = 0; from <= text.length; ) {
      const match = nextMatch(compile(pattern), text, from);
      if (!match) return;
      if (match.value) yield match.value;
      if (!this.spend(Math.min(2 * LOOKAHEAD, text.length - from))) return yield TOO_MANY;
      from = Math.max(match.end, from + 1);
    }
  }
}

/** Searches a window that grows, since a search of all the rest for each match would be quadratic. */
function nextMatch(expression: RE2JS, text: string, from: number) {
  // The window starts one character early, so that `^` and `\b` match correctly.
  const start = Math.max(0, from - 1);
  for (let width = 2 * LOOKAHEAD; ; width *= 2) {
    const isLast = start + width >= text.length;
    const matcher = expression.matcher(text.slice(start, start + width));
    if (matcher.find(from - start) && (isLast || matcher.end() + LOOKAHEAD <= width)) {
      const groups = Array.from({ length: matcher.groupCount() }, (_, i) => matcher.group(i + 1));
      return { value: groups.find(Boolean) ?? matcher.group(), end: start + matcher.end() };
    }
    if (isLast) return undefined;
  }
}

/** Whether the name matches any of the patterns, ignoring case. `*` stands for any text. */
export function isNamed(name: string, wanted: string | string[]): boolean {
  return [wanted].flat().some((glob) => fitsGlob(name.toLowerCase(), glob.toLowerCase()));
}

function fitsGlob(name: string, glob: string): boolean {
  const [head = '', ...parts] = glob.split('*');
  const tail = parts.pop();
  if (tail === undefined) return name === head;
  let from = head.length;
  for (const part of parts) {
    const at = name.indexOf(part, from);
    if (at === -1) return false;
    from = at + part.length;
  }
  return name.startsWith(head) && name.slice(from).endsWith(tail);
}
