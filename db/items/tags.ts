import type { Connection } from '../sqlite/connection.ts';

export function listTags(db: Connection): [item: number, rater: string, tag: string][] {
  return db.tuples('SELECT item, rater, tag FROM tags');
}

/** Returns how many of the items it changed. */
export function setTag(
  db: Connection,
  items: number[],
  { rater, tag, remove }: { rater: string; tag: string; remove: boolean },
): number {
  const before = db.count('tags');
  db.run(
    remove
      ? `DELETE FROM tags WHERE item IN (SELECT value FROM json_each(:items))
         AND rater = :rater AND tag = :tag`
      : `INSERT INTO tags SELECT value, :rater, :tag FROM json_each(:items) WHERE true
         ON CONFLICT DO NOTHING`,
    { items: JSON.stringify(items), rater, tag },
  );
  return Math.abs(db.count('tags') - before);
}
