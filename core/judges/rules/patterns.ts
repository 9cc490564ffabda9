import { RE2JS } from 're2js';
import { messageOf } from '../../util/errors.ts';
import type { Truth, Unknown } from './truth.ts';

const MAX_INSTRUCTIONS = 2000;
/** A pattern up to this size searches text of any length. The starter rules' are all smaller. */
const FREE_INSTRUCTIONS = 250;
/** For a larger one, work is its further instructions times characters. */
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
 * Searches in linear time. Only very large patterns and tens of thousands of matches can pass its
 * limit, which counts work rather than seconds, so that a verdict does not depend on the machine.
 */
export class Searcher {
  private spent = 0;
  private limit = WORK_PER_RULE;

  beginRule(): void {
    this.limit = Math.min(this.spent + WORK_PER_RULE, WORK_PER_TRAJECTORY);
  }

  /** Takes this much from the limit, if that much is left. */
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

  /** Of each match, the first group that took part, or else all of it. */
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
  // The character before it is kept, for `^` and `\b`.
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

/** Whether a name fits any of these, in any case, with `*` for any run of characters. */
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
