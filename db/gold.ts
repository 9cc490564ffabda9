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
