import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';

/** The first 128 bits of SHA-256, in hex. */
export function contentId(text: string): string {
  return hash('sha256', text).slice(0, 32);
}

/** Every connection's SQL has it as `checksum`. A CRC is sure to change with any one bit. */
export function checksumOf(...values: unknown[]): number {
  return crc32(values.map(String).join('\0'));
}
