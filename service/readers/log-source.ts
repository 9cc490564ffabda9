import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { parseJson } from '../../core/formats/json-text.ts';
import type { Folder, LogSource } from '../../core/formats/log-format.ts';
import type { ImportOptions, TrajectoryEntry } from '../../core/import/entries.ts';
import type { InputFile } from './walk.ts';

export interface Tree {
  list(route: string[]): string[];
  read(route: string[]): { path: string; bytes: Buffer } | undefined;
}

export function diskTree(top: string): Tree {
  const inside = <Found>(route: string[], use: (path: string) => Found) => {
    try {
      const path = join(top, ...route);
      return join(realpathSync(path), sep).startsWith(join(realpathSync(top), sep))
        ? use(path)
        : undefined;
    } catch {
      return undefined;
    }
  };
  return {
    list: (route) => inside(route, (path) => readdirSync(path).sort()) ?? [],
    read: (route) => inside(route, (path) => ({ path, bytes: readFileSync(path) })),
  };
}

const SIGNATURES: [mediaType: string, head: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['video/mp4', /^.{4}ftyp/s],
  ['video/webm', /^.E\xdf\xa3/s],
];

const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');

/** What a mapper is lent for one trajectory. The paths of the files that it reads join `used`. */
export function lendSource(file: InputFile, { run }: ImportOptions, used: Set<string>) {
  const images: NonNullable<TrajectoryEntry['images']> = [];
  const keep = (mediaType: string, bytes: Buffer) => {
    const hash = sha256(bytes);
    if (!images.some((image) => image.hash === hash)) images.push({ hash, mediaType, bytes });
    return { hash, mediaType };
  };

  function folderAt(base: string[] | undefined): Folder {
    const read = (path: string) => {
      const route = routeOf(base, path);
      const found = route && file.tree.read(route);
      if (found) used.add(found.path);
      return found?.bytes;
    };
    return {
      list(path = '') {
        const route = routeOf(base, path);
        return route ? file.tree.list(route) : [];
      },
      text: (path) => read(path)?.toString(),
      json(path) {
        const text = read(path)?.toString();
        const value = text === undefined ? undefined : parseJson(text);
        if (text !== undefined && value === undefined) throw new Error(`${path} is not valid JSON`);
        return value;
      },
      image(path) {
        const bytes = read(path);
        const head = bytes?.toString('latin1', 0, 12) ?? '';
        const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(head)) ?? [];
        return bytes && mediaType ? keep(mediaType, bytes) : undefined;
      },
      parent: () => folderAt(base?.length ? base.slice(0, -1) : undefined),
    };
  }

  const source: LogSource = {
    names: resolve(file.path).split(sep).reverse(),
    run,
    folder: folderAt(file.route.slice(0, -1)),
    sha256,
    keepImage: (mediaType, base64) => keep(mediaType, Buffer.from(base64, 'base64')),
  };
  return { source, images };
}

/** A colon marks a drive or an address, and a leading dot a hidden file or the folder above. */
function routeOf(base: string[] | undefined, path: string): string[] | undefined {
  if (!base || /^[/\\]|^\w+:[/\\]/.test(path)) return undefined;
  const names = path.split(/[/\\]/).filter((name) => name !== '' && name !== '.');
  return names.some((name) => name.startsWith('.')) ? undefined : [...base, ...names];
}
