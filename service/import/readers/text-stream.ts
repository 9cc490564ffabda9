import { isUtf8 } from 'node:buffer';
import { pipeline, Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { CHUNK_BYTES, type Content, checkExpansion, readHead } from './content.ts';

const BYTE_ORDER_MARK = /^\uFEFF+/;

/** Yields a file's text in pieces, unzipped and decoded. `onRead` gets the number of bytes read. */
export async function* readText(
  content: Content,
  onRead?: (bytes: number) => void,
): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  for await (const bytes of readBytes(content, onRead)) {
    if (decoder) yield decoder.write(bytes);
    else {
      decoder = decoderFor(bytes);
      yield decoder.write(bytes).replace(BYTE_ORDER_MARK, '');
    }
  }
  if (decoder) yield decoder.end();
}

export function decodeText(bytes: Buffer): string {
  const decoder = decoderFor(bytes);
  return decoder.write(bytes).replace(BYTE_ORDER_MARK, '') + decoder.end();
}

async function* readBytes(
  content: Content,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const isGzip = (await readHead(content, 2)).equals(Buffer.of(0x1f, 0x8b));
  const gunzip = isGzip
    ? pipeline(Readable.from(content.chunks()), createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : undefined;
  let unpacked = 0;
  for await (const bytes of gunzip ?? content.chunks()) {
    unpacked += bytes.length;
    const read = gunzip?.bytesWritten ?? unpacked;
    checkExpansion(read, unpacked);
    onRead?.(read);
    yield bytes;
  }
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string;
}

function decoderFor(head: Buffer): Decoder {
  const [first, second] = head;
  // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0))
    return streamDecoder('utf-16le');
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0))
    return streamDecoder('utf-16be');
  return utf8OrWindows();
}

function streamDecoder(encoding: string): Decoder {
  const decoder = new TextDecoder(encoding);
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** The first bytes beyond ASCII decide: if none of them form UTF-8, the file is Windows-1252. */
function utf8OrWindows(): Decoder {
  const utf8 = new StringDecoder('utf8');
  let chosen: Decoder | undefined;
  return {
    write(bytes) {
      if (chosen) return chosen.write(bytes);
      const text = utf8.write(bytes);
      if (/[^\p{ASCII}\uFFFD]/u.test(text)) chosen = utf8;
      else if (text.includes('\uFFFD') && !isUtf8(bytes)) {
        chosen = streamDecoder('windows-1252');
        return chosen.write(bytes);
      }
      return text;
    },
    end: () => (chosen ?? utf8).end(),
  };
}
