import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { Connection } from '../sqlite/connection.ts';

const ZSTD_MAGIC = Buffer.from('28b52ffd', 'hex');

/** Every compressed value of every table, whether or not anything still refers to it. */
export function compressedIn(study: string): Buffer[] {
  if (!bytesOf(study).subarray(0, 6).includes('SQLite')) return [];
  // Reading the study itself would leave side files beside it.
  const folder = mkdtempSync(join(tmpdir(), 'concord-'));
  const copy = join(folder, 'copy');
  for (const suffix of ['', '-wal']) {
    if (existsSync(study + suffix)) copyFileSync(study + suffix, copy + suffix);
  }
  const db = new Connection(copy);
  const values = db
    .tuples<[string]>(`SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'`)
    .flatMap(([table]) => db.tuples(`SELECT * FROM ${table}`).flat());
  db.close();
  rmSync(folder, { recursive: true });
  return values.flatMap((value) => {
    if (!Buffer.isBuffer(value) || !value.includes(ZSTD_MAGIC)) return [];
    return [value.subarray(value.indexOf(ZSTD_MAGIC))];
  });
}

export function bytesOf(study: string): Buffer {
  const files = [study, `${study}-wal`].filter((file) => existsSync(file));
  return Buffer.concat(files.map((file) => readFileSync(file)));
}

/** All that could be read in a study, packet or bundle. Search this, not its bytes, for a leak. */
export function textIn(study: string): string {
  const decompressed = compressedIn(study).map((bytes) => zstdDecompressSync(bytes));
  return [bytesOf(study), ...decompressed].join('\n');
}
