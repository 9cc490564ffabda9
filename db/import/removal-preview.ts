import type { RemovalPreview } from '../../core/contract/transfer.ts';
import { IMPORTED_SAMPLE } from '../../core/model/study.ts';
import { IS_COUNTED } from '../labels/labels.ts';
import type { Connection } from '../sqlite/connection.ts';
import { CHOSEN, removeRows } from './removal.ts';

type Losses = RemovalPreview['losses'];

const ON_ITEMS = `item IN ${CHOSEN}`;

const COUNTED: Record<keyof Losses | 'leftOver', string> = {
  trajectories: `items WHERE key IN ${CHOSEN} AND step_count IS NOT NULL`,
  looseItems: `items WHERE key IN ${CHOSEN} AND step_count IS NULL`,
  leftOver: `items WHERE key IN ${CHOSEN} AND import IS NULL`,
  labels: `label_states WHERE ${ON_ITEMS} AND +state IN ('labelled', 'conflict') AND ${IS_COUNTED}`,
  skips: `label_states WHERE ${ON_ITEMS} AND +state = 'skipped'`,
  verdicts: `verdicts WHERE ${ON_ITEMS}`,
  fields: `(SELECT DISTINCT item, name FROM added_fields WHERE ${ON_ITEMS})`,
  tags: `tags WHERE ${ON_ITEMS}`,
  gold: `gold WHERE ${ON_ITEMS}`,
  assignments: `assignments WHERE ${ON_ITEMS}`,
  queued: `queue_items WHERE ${ON_ITEMS} AND reason <> 'all' AND queue IS NOT :lostQueue`,
  reviewNotes: `(SELECT 1 FROM reopenings WHERE ${ON_ITEMS}
                 UNION ALL SELECT 1 FROM error_causes WHERE ${ON_ITEMS})`,
};

const KINDS = Object.keys(COUNTED) as (keyof typeof COUNTED)[];

/**
 * Counts what a removal takes by running it, so that the two cannot differ. Each `add` must be
 * rolled back.
 */
export class RemovalTally {
  private readonly db: Connection;
  private readonly key: number;
  private readonly lost = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Record<
    keyof typeof COUNTED,
    number
  >;
  private readonly staying = { kept: 0, shared: 0 };
  /** The imported sample goes whole, with the last of its labels. */
  private readonly lostQueue: string | null;

  constructor(db: Connection, key: number) {
    this.db = db;
    this.key = key;
    const survivor = db.get(
      `SELECT 1 FROM label_events WHERE queue = :sample AND (import IS NOT :key OR EXISTS (
         SELECT 1 FROM import_claims
         WHERE table_name = 'label_events' AND row_key = key AND import <> :key))`,
      { sample: IMPORTED_SAMPLE, key },
    );
    this.lostQueue = survivor ? null : IMPORTED_SAMPLE;
    this.lost.queued = db.count('queue_items WHERE queue = ?', this.lostQueue);
  }

  get preview(): RemovalPreview {
    const { leftOver, ...losses } = this.lost;
    return { losses, ...this.staying, leftOver: leftOver + this.staying.kept };
  }

  add(items: number[]): void {
    const chosen = { items: JSON.stringify(items), lostQueue: this.lostQueue };
    for (const kind of KINDS) this.lost[kind] += this.db.count(COUNTED[kind], chosen);
    const { kept, shared } = removeRows(this.db, this.key, items);
    for (const kind of KINDS) this.lost[kind] -= this.db.count(COUNTED[kind], chosen);
    this.staying.kept += kept;
    this.staying.shared += shared;
  }
}
