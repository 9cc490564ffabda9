import { type ItemRef, REF } from '../items/items.ts';
import type { Connection } from '../sqlite/connection.ts';
import { listOfferedTools } from '../text/transcripts.ts';

const QUERIES = {
  called: 'SELECT DISTINCT value FROM (SELECT DISTINCT tools FROM items), json_each(tools)',
  task: 'SELECT DISTINCT task FROM items WHERE task IS NOT NULL',
  suite: 'SELECT DISTINCT suite FROM items',
};

export type NameKind = keyof typeof QUERIES | 'offered';

/** The distinct names of the study's tools, tasks or task sets. */
export function listStudyNames(db: Connection, kind: NameKind): string[] {
  if (kind === 'offered') return listOfferedTools(db);
  return db.tuples<[string]>(QUERIES[kind]).map(([name]) => name);
}

/** The trajectories that call one of these tools, or all. Ids are hashes, so the order is random. */
export function listItemsCalling(db: Connection, tools?: string[]): ItemRef[] {
  return db.all(
    `SELECT ${REF} FROM items WHERE step_count IS NOT NULL AND (:tools IS NULL OR EXISTS (
       SELECT 1 FROM json_each(items.tools) WHERE value IN (SELECT value FROM json_each(:tools))))
     ORDER BY id`,
    { tools: tools ? JSON.stringify(tools) : null },
  );
}
