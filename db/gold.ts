import type { GoldUse } from '../core/contract/plans.ts';
import type { LabelContent } from '../core/label.ts';
import type { Connection } from './connection.ts';
import type { ItemRef } from './items.ts';
import { IS_COUNTED } from './labels.ts';
import { pinContent, unpinContent } from './rubrics.ts';

/** The known answers of a practice item. Its note explains them. */
export function readPracticeAnswer(db: Connection, item: number): LabelContent | undefined {
  const row = db.get<{ content: string }>(
    `SELECT content FROM gold WHERE item = ? AND use = 'practice'`,
    item,
  );
  return row && unpinContent(db, row.content);
}

export interface GoldItem {
  key: number;
  id: string;
  use: GoldUse;
  content: LabelContent;
  /** Labels up to this event were there when it became gold. */
  lastEvent: number;
}

/** In the order of their ids, which is the same on every machine. */
export function listGold(db: Connection): GoldItem[] {
  return db
    .all<Omit<GoldItem, 'content'> & { content: string }>(
      `SELECT key, id, use, content, coalesce(last_event, 0) AS lastEvent
       FROM gold LEFT JOIN gold_origins USING (item) CROSS JOIN items ON key = item ORDER BY id`,
    )
    .map((row) => ({ ...row, content: unpinContent(db, row.content) }));
}

/** Trajectories that this rater, or anyone, has labelled: the first by id, so a random few. */
export function listGoldSources(
  db: Connection,
  { rater, ids, limit }: { rater: string | null; ids: string[] | null; limit: number },
): ItemRef[] {
  return db.all(
    `SELECT key, id, step_count AS stepCount FROM items
     WHERE step_count IS NOT NULL AND (:ids IS NULL OR id IN (SELECT value FROM json_each(:ids)))
       AND EXISTS (SELECT 1 FROM standings WHERE item = items.key AND rater = coalesce(:rater, rater)
                   AND +state = 'labelled' AND ${IS_COUNTED})
     ORDER BY id LIMIT :limit`,
    { rater, ids: ids && JSON.stringify(ids), limit },
  );
}

export function storeGold(db: Connection, item: number, use: GoldUse, content: LabelContent): void {
  removeGold(db, item);
  db.run('INSERT INTO gold VALUES (?, ?, ?)', item, use, pinContent(db, content));
  db.run(
    'INSERT INTO gold_origins (item, last_event) SELECT ?, coalesce(max(key), 0) FROM label_events',
    item,
  );
}

export function setGoldNote(db: Connection, item: number, note: string): void {
  db.run(`UPDATE gold SET content = json_set(content, '$.note', ?) WHERE item = ?`, note, item);
}

export function removeGold(db: Connection, item: number): void {
  db.run('DELETE FROM gold WHERE item = ?', item);
}
