import type { Step } from '../model/trajectory.ts';

/** An address or a word is one token. So is each character of a script that has no spaces. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}]|[@._:/'’-]{1,3}(?=[a-z\d]))+/giu;
const HAS_DIGIT = /\p{N}/u;
/** A capital followed by a small letter, or an address. */
const NAME = /^\p{Lu}\p{Ll}|[@/]/u;

/** With fewer other words, as in "Task 12", the number is all that a request says. */
const MIN_WORDS = 3;
/** A request is compared with this many others for each of its rarest words, which keeps the work linear. */
const MAX_COMPARED = 32;
/** Of a longer request only the end is read, since a preamble comes first. */
const MAX_CHARACTERS = 100_000;

/**
 * What the user asked before the agent first acted, or with no user, how the transcript opens.
 * A harness's demonstration does not count.
 */
function requestOf(steps: Step[]): string {
  const own = steps.some(({ role, prefilled }) => role === 'user' && !prefilled)
    ? steps.filter(({ prefilled }) => !prefilled)
    : steps;
  const start = own.findIndex(({ role, text }) => role === 'user' && text.trim() !== '');
  if (start === -1) return own.find(({ text }) => text.trim() !== '')?.text ?? '';
  const end = own.findIndex(({ role }, index) => index > start && role !== 'user');
  return own
    .slice(start, end === -1 ? undefined : end)
    .map(({ text }) => text)
    .join('\n');
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/**
 * A request reduced to hashes: first of its wording with the names left out, then of each distinct
 * word. Case, spacing, punctuation and the values of numbers are lost. Empty if there is no request.
 */
export function fingerprintOf(steps: Step[]): Int32Array {
  const request = requestOf(steps).slice(-MAX_CHARACTERS).normalize('NFKC').trim();
  if (request === '') return new Int32Array();
  const tokens = request.match(TOKEN) ?? [request];
  const isTerse = tokens.filter((token) => !HAS_DIGIT.test(token)).length < MIN_WORDS;
  const words = tokens.map((token) =>
    HAS_DIGIT.test(token) && !isTerse ? '0' : token.toLowerCase(),
  );
  const isName = tokens.map((token, index) => index > 0 && NAME.test(token));
  const others = isName.filter((name) => !name).length;
  // Text in title case would be all names.
  const hasNames = others >= MIN_WORDS && others * 2 >= words.length;
  const wording = words.map((word, index) => (hasNames && isName[index] ? '*' : word)).join(' ');
  return Int32Array.from([wording.replace(/\*(?: \*)+/g, '*'), ...new Set(words)], hashOf);
}

/**
 * How many of its words a request may have that its near-duplicate lacks: a third, but only a few
 * however long it is, since a long shared preamble does not make two tasks alike.
 */
function allowance(words: number): number {
  return words < 4 ? 0 : Math.floor(Math.min(words / 3, 6 + words / 50));
}

/** Whether `words` has more words that `other` lacks than it may. Both are in rising order. */
function exceeds(words: Int32Array, other: Int32Array): boolean {
  let spare = allowance(words.length);
  let at = 0;
  for (const word of words) {
    while (at < other.length && (other[at] ?? 0) < word) at++;
    if (other[at] !== word && --spare < 0) return true;
  }
  return false;
}

const SKETCH_BYTES = 16;
const BITS_SET = Uint8Array.from(
  { length: 256 },
  (_, byte) => byte.toString(2).replaceAll('0', '').length,
);

/**
 * For each request 128 bits, one of which is set for each of its words. A bit that another request
 * lacks is a word that it lacks, which rules most pairs out without reading their words.
 */
class Sketches {
  private readonly bytes: Uint8Array;

  constructor(requests: number) {
    this.bytes = new Uint8Array(requests * SKETCH_BYTES);
  }

  add(request: number, word: number): void {
    const at = request * SKETCH_BYTES + ((word >>> 8) % SKETCH_BYTES);
    this.bytes[at] = (this.bytes[at] ?? 0) | (1 << (word >>> 29));
  }

  differByMore(request: number, other: number, words: number): boolean {
    const { bytes } = this;
    let lacking = 0;
    for (let at = 0; at < SKETCH_BYTES && lacking <= words; at++) {
      const own = bytes[request * SKETCH_BYTES + at] ?? 0;
      lacking += BITS_SET[own & ~(bytes[other * SKETCH_BYTES + at] ?? 0)] ?? 0;
    }
    return lacking > words;
  }
}

export interface FingerprintedTask {
  task: string;
  fingerprint: Int32Array;
}

/**
 * The tasks in groups, within which a chain of near-duplicate requests links any two. A task may
 * have several requests. Two near-duplicates must share one of their rarest words, so only
 * requests that do are compared (prefix filtering: Chaudhuri, Ganti and Kaushik, 2006).
 */
export function groupNearDuplicates(requests: FingerprintedTask[]): string[][] {
  const parents = Int32Array.from(requests.keys());
  function rootOf(index: number): number {
    let at = index;
    for (let parent = parents[at] ?? at; parent !== at; parent = parents[at] ?? at) {
      parents[at] = parents[parent] ?? parent;
      at = parent;
    }
    return at;
  }
  const isLinked = new Uint8Array(requests.length);
  function link(a: number, b: number): void {
    parents[rootOf(a)] = rootOf(b);
    isLinked[a] = isLinked[b] = 1;
  }

  const firstWith = new Map<string | number, number>();
  const byWord = new Map<number, { count: number; earlier: number[] }>();
  const sketches = new Sketches(requests.length);
  const wordsOf: Int32Array[] = [];
  for (const [index, { task, fingerprint }] of requests.entries()) {
    for (const key of [task, ...fingerprint.subarray(0, 1)]) {
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, index);
      else link(index, first);
    }
    const words = fingerprint.slice(1).sort();
    wordsOf.push(words);
    for (const word of words) {
      sketches.add(index, word);
      const known = byWord.get(word);
      if (known) known.count += 1;
      else byWord.set(word, { count: 1, earlier: [] });
    }
  }

  for (const [index, words] of wordsOf.entries()) {
    const spare = allowance(words.length);
    const isInGroup = (other: number) => rootOf(other) === rootOf(index);
    const uses: { count: number; earlier: number[] }[] = [];
    for (const word of words) uses.push(byWord.get(word) ?? { count: 1, earlier: [] });
    for (const { earlier } of uses.sort((a, b) => a.count - b.count).slice(0, spare + 1)) {
      for (const other of earlier) {
        if (sketches.differByMore(index, other, spare) || isInGroup(other)) continue;
        const theirs = wordsOf[other] ?? words;
        if (!exceeds(words, theirs) && !exceeds(theirs, words)) link(index, other);
      }
      // Room is made at the cost of the request's own group, so that a large one hides no other.
      if (earlier.length === MAX_COMPARED) {
        earlier.splice(isLinked[index] ? Math.max(0, earlier.findIndex(isInGroup)) : 0, 1);
      }
      earlier.push(index);
    }
  }

  const groups = Map.groupBy(requests, (_, index) => rootOf(index));
  return [...groups.values()].map((group) => [...new Set(group.map(({ task }) => task))]);
}
