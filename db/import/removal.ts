import type { RemovalPreview } from '../../core/contract/transfer.ts';
import { IS_COUNTED } from '../labels/labels.ts';
import type { Connection } from '../sqlite/connection.ts';
import { withRollback } from '../sqlite/rollback.ts';
import { removeImport } from './imports.ts';

type Losses = RemovalPreview['losses'];

function countAll(db: Connection): Losses {
  return {
    trajectories: db.count('items WHERE step_count IS NOT NULL'),
    looseItems: db.count('items WHERE step_count IS NULL'),
    labels: db.count(`label_states WHERE state IN ('labelled', 'conflict') AND ${IS_COUNTED}`),
    skips: db.count(`label_states WHERE state = 'skipped'`),
    verdicts: db.count('verdicts'),
    fields: db.count('(SELECT DISTINCT item, name FROM added_fields)'),
    tags: db.count('tags'),
    gold: db.count('gold'),
    assignments: db.count('assignments'),
    queued: db.count(`queue_items WHERE reason <> 'all'`),
    reviewNotes: db.count('reopenings') + db.count('error_causes'),
  };
}

/** Removes the import and rolls back, so that the preview cannot differ from a real removal. */
export function previewRemoval(db: Connection, key: number): RemovalPreview {
  return withRollback(db, () => {
    const losses = countAll(db);
    const leftOver = () => db.count('items WHERE import IS NULL');
    const leftOverBefore = leftOver();
    const { kept, shared } = removeImport(db, key);
    const after = countAll(db);
    for (const kind of Object.keys(losses) as (keyof Losses)[]) losses[kind] -= after[kind];
    return { losses, kept, shared, leftOver: leftOverBefore + kept - leftOver() };
  });
}
