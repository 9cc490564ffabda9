import { constants as limits } from 'node:buffer';
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { UnreadableError } from '../integrity/unreadable.ts';

/** As powers of two. Without more than this, zstd looks back 2 MB at most. */
const WINDOW = { usual: 21, largest: 27 };

/** Up to this size, zstd's first level takes 40% less time than its default, for 2% more bytes. */
const SHORT_BYTES = 64_000;

export function compress(bytes: Uint8Array): Uint8Array {
  // A long transcript's source record repeats it from far away.
  const reach = bytes.length > 2 ** WINDOW.usual && {
    [constants.ZSTD_c_windowLog]: WINDOW.largest,
    [constants.ZSTD_c_enableLongDistanceMatching]: 1,
  };
  const compressed = zstdCompressSync(bytes, {
    pledgedSrcSize: bytes.length,
    params: {
      [constants.ZSTD_c_compressionLevel]: bytes.length > SHORT_BYTES ? 3 : 1,
      [constants.ZSTD_c_checksumFlag]: 1,
      ...reach,
    },
  });
  // A Buffer can be a view of a larger one, all of which would be copied to another thread.
  return new Uint8Array(compressed);
}

/**
 * Throws if the content has changed. Bytes that were cut short only give a short result, so the
 * caller must check its length or hash. `expectedLength` saves copying the result.
 */
export function decompress(bytes: Uint8Array, expectedLength = 0): Buffer {
  const maxOutputLength = limits.MAX_STRING_LENGTH;
  const chunkSize = Math.min(Math.max(expectedLength, 0) + 1024, maxOutputLength);
  try {
    return zstdDecompressSync(bytes, { chunkSize, maxOutputLength });
  } catch {
    throw new UnreadableError('it cannot be decompressed');
  }
}
