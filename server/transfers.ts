import { randomUUID } from 'node:crypto';
import { constants, createWriteStream } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { STUDY_EXTENSION } from '../core/model/study.ts';
import { ConcordError } from '../core/util/errors.ts';

/** Windows also takes a backslash as a separator, and a colon as a drive or a stream. */
const forbiddenInNames = process.platform === 'win32' ? /[\0/\\:]/ : /[\0/]/;

function checkedName(name: string): string {
  if (['', '.', '..'].includes(name) || forbiddenInNames.test(name)) {
    throw new ConcordError('invalid-request', `"${name}" cannot name a file or folder.`);
  }
  return name;
}

/** Files on their way between a browser and the service, which only deals in paths. */
export class Transfers {
  readonly #folder: string;
  readonly #studiesFolder: string;
  readonly #downloads = new Map<string, string>();

  private constructor(folder: string, studiesFolder: string) {
    this.#folder = folder;
    this.#studiesFolder = studiesFolder;
  }

  static async open(studiesFolder: string): Promise<Transfers> {
    return new Transfers(await mkdtemp(join(tmpdir(), 'concord-serve-')), studiesFolder);
  }

  /** Stores one file of a batch. Resolves to the file or folder that the user picked. */
  async upload(batch: string, relativePath: string, body: Readable): Promise<string> {
    const [top = '', ...below] = relativePath.split('/').map(checkedName);
    // A log's folder can name its run, so a loose file's folder is called the same every time.
    const picked = join(this.#folder, checkedName(batch), 'uploads', top);
    const path = join(picked, ...below);
    await mkdir(dirname(path), { recursive: true });
    try {
      await pipeline(body, createWriteStream(path));
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
    const isStudy = below.length === 0 && extname(top).toLowerCase() === STUDY_EXTENSION;
    return isStudy ? this.#keepStudy(path) : picked;
  }

  /** A study is about to receive labels, so it cannot stay among the temporary files. */
  async #keepStudy(uploaded: string): Promise<string> {
    await mkdir(this.#studiesFolder, { recursive: true });
    const name = basename(uploaded, extname(uploaded));
    for (let copy = 1; ; copy++) {
      const path = join(
        this.#studiesFolder,
        `${name}${copy > 1 ? ` ${copy}` : ''}${STUDY_EXTENSION}`,
      );
      try {
        await copyFile(uploaded, path, constants.COPYFILE_EXCL);
        await rm(uploaded);
        return path;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  }

  /** Gives a path for the service to fill, and the id under which to fetch it. */
  async reserveDownload(name: string): Promise<{ id: string; path: string }> {
    const id = randomUUID();
    const path = join(this.#folder, id, checkedName(name));
    await mkdir(dirname(path));
    this.#downloads.set(id, path);
    return { id, path };
  }

  /** A reserved file that the service has filled, and the way to delete it once it has gone. */
  async findDownload(id: string) {
    const path = this.#downloads.get(id);
    const stats = path === undefined ? null : await stat(path).catch(() => null);
    if (path === undefined || !stats?.isFile()) {
      throw new ConcordError('not-found', 'That download is over. Export it again.');
    }
    const remove = () => {
      this.#downloads.delete(id);
      return rm(dirname(path), { recursive: true, force: true });
    };
    return { path, size: stats.size, remove };
  }

  close(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
