/**
 * Writes a text as its difference from sources that are stored anyway: runs of its own bytes,
 * between copies from those. It knows nothing of how the text was made, so the text comes back
 * exactly, whatever a later release makes of the same sources.
 *
 * A delta is one byte that says whether the rest is compressed, the text's hash, and then for each
 * part: the length of its own bytes, those bytes, and the length, source and offset of its copy.
 * Numbers are LEB128.
 */
import { constants } from 'node:buffer';
import { hash } from 'node:crypto';
import { UnreadableError } from '../integrity/unreadable.ts';
import { compress, decompress } from './compression.ts';

const HASH_BYTES = 8;
/** Sources are indexed in blocks of this length, so a shorter match is not found. */
const BLOCK = 16;
export const WORTH_A_DELTA = 64;
const WORTH_COMPRESSING = 128;

/** A delta, or the text itself where that is too short to gain. */
export type Encoded = string | Uint8Array;

/** By a number that stands for the same bytes whenever the delta is read. */
export type Sources = Map<number, Buffer>;

interface Part {
  own: Buffer;
  length: number;
  source: number;
  offset: number;
}

function hashOf(bytes: Uint8Array): Buffer {
  return hash('sha256', bytes, 'buffer').subarray(0, HASH_BYTES);
}

/** Gives the block that starts at an offset one of `2 ** bits` slots. */
function slotsIn(bytes: Buffer, bits: number): (at: number) => number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return (at) => {
    let mixed = 0;
    for (let word = 0; word < BLOCK; word += 4) {
      mixed = Math.imul((mixed >>> 15) ^ mixed ^ view.getInt32(at + word, true), 0x9e3779b1);
    }
    return mixed >>> (32 - bits);
  };
}

function partsOf(text: Buffer, sources: Sources): Part[] {
  const all = Buffer.concat([...sources.values()]);
  const spans: { source: number; start: number; end: number }[] = [];
  for (const [source, { length }] of sources) {
    const start = spans.at(-1)?.end ?? 0;
    spans.push({ source, start, end: start + length });
  }
  const bits = 32 - Math.clz32((all.length >> 3) | 1);
  const blocks = new Int32Array(2 ** bits).fill(-1);
  const [slotInSources, slotInText] = [slotsIn(all, bits), slotsIn(text, bits)];
  for (let at = 0; at + BLOCK <= all.length; at += BLOCK) blocks[slotInSources(at)] = at;

  const parts: Part[] = [];
  let done = 0;
  for (let at = 0; at + BLOCK <= text.length; at++) {
    const found = blocks[slotInText(at)] ?? -1;
    if (found < 0 || all[found] !== text[at]) continue;
    const { source = 0, start = 0, end = 0 } = spans.find(({ end }) => found < end) ?? {};
    let [before, after] = [0, 0];
    while (found + after < end && all[found + after] === text[at + after]) after++;
    if (after < BLOCK) continue;
    const room = Math.min(at - done, found - start);
    while (before < room && all[found - before - 1] === text[at - before - 1]) before++;
    const own = text.subarray(done, at - before);
    parts.push({ own, length: before + after, source, offset: found - before - start });
    done = at + after;
    at = done - 1;
  }
  return [...parts, { own: text.subarray(done), length: 0, source: 0, offset: 0 }];
}

function writeParts(parts: Part[]): Buffer {
  const longestNumbers = 4 * 5;
  const bytes = Buffer.allocUnsafe(
    parts.reduce((sum, { own }) => sum + own.length + longestNumbers, 0),
  );
  let at = 0;
  const write = (number: number) => {
    for (; number > 0x7f; number >>>= 7) bytes[at++] = (number & 0x7f) | 0x80;
    bytes[at++] = number;
  };
  for (const { own, length, source, offset } of parts) {
    write(own.length);
    at += own.copy(bytes, at);
    for (const number of [length, source, offset]) write(number);
  }
  return bytes.subarray(0, at);
}

function* readParts(delta: Uint8Array): Generator<Part> {
  const rest = delta.subarray(1 + HASH_BYTES);
  const bytes = delta[0] ? decompress(rest) : Buffer.from(rest);
  let at = 0;
  const read = () => {
    for (let number = 0, scale = 1; ; scale *= 0x80) {
      // A delta that was cut short fails its hash.
      const byte = bytes[at++] ?? 0;
      number += (byte & 0x7f) * scale;
      if (byte < 0x80) return number;
    }
  };
  while (at < bytes.length) {
    const length = read();
    const own = bytes.subarray(at, at + length);
    at += length;
    yield { own, length: read(), source: read(), offset: read() };
  }
}

export function toDelta(text: string, sources: Sources): Encoded {
  if (text.length < WORTH_A_DELTA) return text;
  const bytes = Buffer.from(text);
  const parts = writeParts(partsOf(bytes, sources));
  const isCompressed = parts.length >= WORTH_COMPRESSING;
  const head = [Uint8Array.of(Number(isCompressed)), hashOf(bytes)];
  return Buffer.concat([...head, isCompressed ? compress(parts) : parts]);
}

/** Throws unless the result is the very text that was written. */
export function fromDelta(delta: Encoded, sources: Sources): string {
  if (typeof delta === 'string') return delta;
  const pieces: Buffer[] = [];
  let size = 0;
  for (const { own, length, source, offset } of readParts(delta)) {
    size += own.length + length;
    if (size > constants.MAX_STRING_LENGTH) throw new UnreadableError('it is too long');
    pieces.push(own, sources.get(source)?.subarray(offset, offset + length) ?? Buffer.alloc(0));
  }
  const bytes = Buffer.concat(pieces);
  if (hashOf(bytes).equals(delta.subarray(1, 1 + HASH_BYTES))) return bytes.toString();
  throw new UnreadableError('it does not match its hash');
}

/** The numbers of the sources that a delta copies from. */
export function sourcesOf(delta: Encoded): Set<number> {
  const parts = typeof delta === 'string' ? [] : [...readParts(delta)];
  return new Set(parts.filter(({ length }) => length > 0).map(({ source }) => source));
}

/** The runs of bytes that it found in no source. */
export function ownRunsOf(delta: Encoded): Buffer[] {
  return typeof delta === 'string' ? [] : [...readParts(delta)].map(({ own }) => own);
}
