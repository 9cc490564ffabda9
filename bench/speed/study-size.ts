import { openReader } from '../../db/sqlite/open.ts';

/** The pages in use, but for those of the search index, which fills in its own time. */
export function bytesWithoutIndex(study: string): number {
  const db = openReader(study);
  const row = db.get<{ bytes: number }>(
    `SELECT sum(pgsize) AS bytes FROM dbstat WHERE aggregate = TRUE AND name NOT GLOB 'search_*'`,
  );
  db.close();
  return row?.bytes ?? 0;
}
