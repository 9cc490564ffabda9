import type { Step } from '../trajectory.ts';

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

/** Both are in rising order. */
function areNear(first: Int32Array, second: Int32Array): boolean {
  let [spareFirst, spareSecond] = [allowance(first.length), allowance(second.length)];
  for (
    let i = 0, j = 0;
    (i < first.length || j < second.length) && spareFirst >= 0 && spareSecond >= 0;
  ) {
    const [a, b] = [first[i] ?? Infinity, second[j] ?? Infinity];
    if (a <= b) i++;
    if (b <= a) j++;
    if (a < b) spareFirst--;
    if (b < a) spareSecond--;
  }
  return spareFirst >= 0 && spareSecond >= 0;
}

export interface TaskRequest {
  task: string;
  fingerprint: Int32Array;
}

/**
 * The tasks in groups, within which a chain of near-duplicate requests links any two. A task may
 * have several requests. Two near-duplicates must share one of their rarest words, so only
 * requests that do are compared (prefix filtering: Chaudhuri, Ganti and Kaushik, 2006).
 * It yields after each request, so that the caller can let other work through.
 */
export function* groupNearDuplicates(requests: TaskRequest[]): Generator<void, string[][]> {
  const parents = requests.map((_, index) => index);
  function rootOf(index: number): number {
    let at = index;
    for (let parent = parents[at] ?? at; parent !== at; parent = parents[at] ?? at) {
      parents[at] = parents[parent] ?? parent;
      at = parent;
    }
    return at;
  }
  const link = (a: number, b: number) => {
    parents[rootOf(a)] = rootOf(b);
  };

  const firstWith = new Map<string | number, number>();
  const counts = new Map<number, number>();
  for (const [index, { task, fingerprint }] of requests.entries()) {
    for (const key of [task, ...fingerprint.subarray(0, 1)]) {
      link(index, firstWith.get(key) ?? index);
      if (!firstWith.has(key)) firstWith.set(key, index);
    }
    for (const word of fingerprint.subarray(1)) counts.set(word, (counts.get(word) ?? 0) + 1);
    yield;
  }

  const countOf = (word: number) => counts.get(word) ?? 0;
  const earlier = new Map<number, { index: number; words: Int32Array }[]>();
  for (const [index, { fingerprint }] of requests.entries()) {
    const words = fingerprint.slice(1).sort();
    const rarest = [...words]
      .sort((a, b) => countOf(a) - countOf(b))
      .slice(0, allowance(words.length) + 1);
    for (const word of rarest.filter((word) => countOf(word) > 1)) {
      const others = earlier.get(word) ?? [];
      for (const other of others) {
        if (rootOf(other.index) !== rootOf(index) && areNear(words, other.words))
          link(index, other.index);
      }
      // Room is made at the cost of the request's own group, so that a large one hides no other.
      if (others.length === MAX_COMPARED) {
        others.splice(
          Math.max(
            0,
            others.findIndex((other) => rootOf(other.index) === rootOf(index)),
          ),
          1,
        );
      }
      others.push({ index, words });
      earlier.set(word, others);
    }
    yield;
  }

  const groups = Map.groupBy(requests, (_, index) => rootOf(index));
  return [...groups.values()].map((group) => [...new Set(group.map(({ task }) => task))]);
}
