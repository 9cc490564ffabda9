import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';

const CHUNK_BYTES = 1 << 20;

export async function readHead(path: string, length: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** A file's text in pieces, unzipped and decoded. `onRead` hears how far into the file it is. */
export async function* readText(
  path: string,
  onRead?: (bytes: number) => void,
): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  for await (const bytes of readBytes(path, onRead)) {
    if (decoder) yield decoder.write(bytes);
    else {
      decoder = decoderFor(bytes);
      yield decoder.write(bytes).replace(/^\uFEFF+/, '');
    }
  }
  if (decoder) yield decoder.end();
}

async function* readBytes(path: string, onRead?: (bytes: number) => void): AsyncGenerator<Buffer> {
  const isGzip = (await readHead(path, 2)).equals(Buffer.of(0x1f, 0x8b));
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const gunzip = isGzip ? file.pipe(createGunzip({ chunkSize: CHUNK_BYTES })) : undefined;
  if (gunzip) file.on('error', (error) => gunzip.destroy(error));
  try {
    for await (const bytes of gunzip ?? file) {
      onRead?.(gunzip ? gunzip.bytesWritten : file.bytesRead);
      yield bytes;
    }
  } finally {
    file.destroy();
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
