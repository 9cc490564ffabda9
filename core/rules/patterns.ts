import { RE2JS } from 're2js';
import { messageOf } from '../errors.ts';

const MAX_INSTRUCTIONS = 2000;
/** Work is instructions times characters, which bounds what RE2 can need. */
const WORK_PER_RULE = 50_000_000;
const WORK_PER_TRAJECTORY = 150_000_000;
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

export class TooMuchText extends Error {}

/**
 * Searches in linear time, and gives up with `TooMuchText` when that is still too long. The limit
 * counts work rather than seconds, so a verdict does not depend on the machine.
 */
export class Searcher {
  private spent = 0;
  private limit = WORK_PER_RULE;

  beginRule(): void {
    this.limit = Math.min(this.spent + WORK_PER_RULE, WORK_PER_TRAJECTORY);
  }

  spend(work: number): void {
    if (this.spent + work > this.limit) throw new TooMuchText();
    this.spent += work;
  }

  test(pattern: string, text: string): boolean {
    const expression = compile(pattern);
    this.spend(expression.programSize() * text.length);
    return expression.test(text);
  }

  /** Of each match, the first group that took part, or else all of it. */
  *extract(pattern: string, text: string): Generator<string> {
    if (!this.test(pattern, text)) return;
    const matcher = compile(pattern).matcher(text);
    while (matcher.find()) {
      const groups = Array.from({ length: matcher.groupCount() }, (_, i) => matcher.group(i + 1));
      yield groups.find(Boolean) ?? matcher.group() ?? '';
      // The search for the next match may read all the rest again.
      this.spend(matcher.programSize() * (text.length - matcher.end()));
    }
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
