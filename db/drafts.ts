import type { LabelContent } from '../core/label.ts';
import type { Connection } from './connection.ts';

export interface Draft {
  content: LabelContent;
  activeMs: number;
}

export function readDraft(db: Connection, item: number, rater: string): Draft | undefined {
  const row = db.get<{ content: string; activeMs: number }>(
    'SELECT content, active_ms AS activeMs FROM drafts WHERE item = ? AND rater = ?',
    item,
    rater,
  );
  return row && { content: JSON.parse(row.content), activeMs: row.activeMs };
}

export function saveDraft(db: Connection, item: number, rater: string, draft: Draft): void {
  db.run(
    'INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)',
    item,
    rater,
    JSON.stringify(draft.content),
    draft.activeMs,
  );
}

export function discardDraft(db: Connection, item: number, rater: string): void {
  db.run('DELETE FROM drafts WHERE item = ? AND rater = ?', item, rater);
}
