import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';

/** The first 128 bits of SHA-256, in hex. */
export function contentId(text: string): string {
  return hash('sha256', text).slice(0, 32);
}

/** Every connection's SQL has it as `checksum`. A CRC is sure to change with any one bit. */
export function checksumOf(...values: unknown[]): number {
  const texts = values.map((value) => (value instanceof Uint8Array ? value.length : String(value)));
  let sum = crc32(texts.join('\0'));
  for (const value of values) if (value instanceof Uint8Array) sum = crc32(value, sum);
  return sum;
}
