import { hash } from 'node:crypto';

/** The first 128 bits of SHA-256, in hex. */
export function contentId(text: string): string {
  return hash('sha256', text).slice(0, 32);
}
