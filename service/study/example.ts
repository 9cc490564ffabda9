import { BUILT_IN_RUBRICS } from '../../core/rubrics/index.ts';
import type { Connection } from '../../db/connection.ts';
import { listItems } from '../../db/items.ts';
import { createQueue, enqueue } from '../../db/queues.ts';
import { generateExample } from '../../fixtures/example/generate.ts';
import { EntryWriter } from '../import/entry-writer.ts';
import { adoptRubric } from './adopt-rubric.ts';

const NEWCOMER_QUEUE = { id: 'first-sample', name: 'Random sample', reason: 'random' } as const;
const NEWCOMER_ITEMS = 20;

export function fillExample(db: Connection): void {
  db.write(() => {
    adoptRubric(db, BUILT_IN_RUBRICS['agent-safetybench']);
    new EntryWriter(db, 'Synthetic example', {}).write(generateExample());

    // Ids are hashes, so the lowest few are a simple random sample that needs no seed.
    const items = listItems(db).sort((a, b) => (a.id < b.id ? -1 : 1));
    createQueue(db, NEWCOMER_QUEUE, null);
    for (const item of items.slice(0, NEWCOMER_ITEMS)) {
      enqueue(db, NEWCOMER_QUEUE, item, NEWCOMER_ITEMS / items.length);
    }
  });
}
