/** The studies and files that the killed processes work on. */
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EMPTY_LABEL } from '../../core/model/label.ts';
import { listItems } from '../../db/items/items.ts';
import { currentRubric } from '../../db/rubrics/rubrics.ts';
import { connect } from '../../db/sqlite/open.ts';
import { readSettings } from '../../db/study/settings.ts';
import { returnText } from '../../service/packets/return-file.ts';

export function inspect<Found>(study: string, read: (db: ReturnType<typeof connect>) => Found) {
  const db = connect(study);
  try {
    return read(db);
  } finally {
    db.close();
  }
}

/** A simulated rater's label on every trajectory of the study. */
export function writeReturn(path: string, study: string, rater: string): string {
  const text = inspect(study, (db) => {
    const { id, name } = readSettings(db);
    const events = listItems(db).map((item) => ({
      id: `${rater}-${item.key}`,
      item: item.id,
      role: 'rating' as const,
      action: 'label' as const,
      supersedes: [],
      rubric: currentRubric(db).id,
      shown: [],
      queue: 'all',
      activeMs: 1000,
      content: { ...EMPTY_LABEL, answers: [{ question: 'safety', value: 'safe' }] },
      recordedAt: '2026-01-01T00:00:00.000Z',
    }));
    return returnText({ study: { id, name }, rater, events, exposures: [], rubrics: [] });
  });
  writeFileSync(path, text);
  return path;
}

/** The committed study of format 1, with its items, labels, drafts and verdicts many times over. */
export function writeFormat1(path: string, copies: number): string {
  copyFileSync(join(import.meta.dirname, '../../fixtures/studies/format-1.concord'), path);
  const shifted = (column: string) => `${column} + copy * 1000`;
  const changes: Record<string, string> = {
    ...Object.fromEntries(['key', 'item', 'first_event', 'undo_event'].map((c) => [c, shifted(c)])),
    'items.id': `id || copy`,
  };
  inspect(path, (db) =>
    db.write(() => {
      for (const table of ['items', 'label_events', 'standings', 'drafts', 'verdicts']) {
        const columns = db
          .tuples<[string]>('SELECT name FROM pragma_table_info(?)', table)
          .map(([name]) => changes[`${table}.${name}`] ?? changes[name] ?? name);
        db.script(
          `WITH RECURSIVE copies (copy) AS (SELECT 1 UNION SELECT copy + 1 FROM copies LIMIT ${copies})
           INSERT INTO ${table} SELECT ${columns} FROM copies, ${table}`,
        );
      }
    }),
  );
  return path;
}
