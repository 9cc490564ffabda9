import type { LibraryFilter, LibraryRow } from '../core/contract/library.ts';
import type { Connection } from './connection.ts';

export type ListedItem = Omit<LibraryRow, 'own' | 'labels' | 'verdicts'> & { key: number };

const OWN = `SELECT 1 FROM standings WHERE item = items.key AND rater = :rater AND role = 'rating'`;

/** The stored text is JSON, so a quick scan of it narrows down, and its values then decide. */
const IN_TRANSCRIPT = `EXISTS (
  SELECT 1 FROM transcripts WHERE item = items.key AND steps LIKE :encoded ESCAPE '^'
  AND EXISTS (
    SELECT 1 FROM json_tree(steps) AS part
    WHERE part.atom LIKE :search ESCAPE '^' AND NOT (part.key = 'role' AND part.path GLOB '$[[]*[0-9]]')
  ))`;

function containing(text: string): string {
  return `%${text.replace(/[%_^]/g, '^$&')}%`;
}

export function searchItems(
  db: Connection,
  rater: string,
  { search = '', run, standing, items }: LibraryFilter,
  page: { offset: number; limit: number },
): { total: number; items: ListedItem[] } {
  const text = search.trim();
  const conditions = [
    run !== undefined && 'run = :run',
    // One JSON array, because a long selection would pass SQLite's limit on bound values.
    items && 'id IN (SELECT value FROM json_each(:items))',
    standing === 'open' && `NOT EXISTS (${OWN} AND state <> 'open')`,
    standing === 'flagged' && `EXISTS (${OWN} AND flagged)`,
    standing && !['open', 'flagged'].includes(standing) && `EXISTS (${OWN} AND state = :standing)`,
    text && `(id = :text OR coalesce(source_key, id) LIKE :search ESCAPE '^' OR ${IN_TRANSCRIPT})`,
  ].filter(Boolean);
  const matching = `items WHERE ${conditions.join(' AND ') || 'true'}`;
  const bindings = {
    rater,
    text,
    run: run ?? null,
    standing: standing ?? null,
    items: JSON.stringify(items ?? []),
    search: containing(text),
    encoded: containing(JSON.stringify(text).slice(1, -1)),
    ...page,
  };
  return {
    total: db.count(matching, bindings),
    items: db.all<ListedItem>(
      `SELECT key, id, run, iif(run IS NULL, id, task) AS task, trial, request, step_count AS stepCount
       FROM ${matching} ORDER BY run, sort_key, key
       LIMIT :limit OFFSET :offset`,
      bindings,
    ),
  };
}
