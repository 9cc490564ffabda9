import type { LabelContent } from '../core/label.ts';
import type { Connection } from './connection.ts';
import { unpinContent } from './rubrics.ts';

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
  use: 'practice' | 'hidden';
  content: LabelContent;
}

/** In the order of their ids, which is the same on every machine. */
export function listGold(db: Connection): GoldItem[] {
  return db
    .all<Omit<GoldItem, 'content'> & { content: string }>(
      'SELECT key, id, use, content FROM gold CROSS JOIN items ON key = item ORDER BY id',
    )
    .map((row) => ({ ...row, content: unpinContent(db, row.content) }));
}
