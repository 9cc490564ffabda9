import type { Connection } from './connection.ts';
import { type ItemRef, REF } from './items.ts';

/** How a table refers to an item. */
export interface ItemName {
  item: string;
  run?: string | null;
}

type NamedItem = ItemRef & { sourceKey: string };

/** `t1` and `r1/t1` are the same item of the run `r1`. */
export function spellingsOf({ item, run }: ItemName): { bare: string; full: string } {
  if (!run) return { bare: item, full: item };
  const bare = item.startsWith(`${run}/`) ? item.slice(run.length + 1) : item;
  return { bare, full: `${run}/${bare}` };
}

function firstMatches(
  db: Connection,
  conditions: [sql: string, ...values: (string | null)[]][],
): NamedItem[] {
  for (const [condition, ...values] of conditions) {
    const found = db.all<NamedItem>(
      `SELECT ${REF}, coalesce(source_key, id) AS sourceKey FROM items WHERE ${condition} LIMIT 2`,
      ...values,
    );
    if (found.length > 0) return found;
  }
  return [];
}

/** Up to two trajectories that a table could mean: by id, source key, logged id or task. */
export function trajectoriesNamed(db: Connection, name: ItemName): NamedItem[] {
  const { bare, full } = spellingsOf(name);
  const run = name.run ?? null;
  const inRun = 'run = coalesce(?, run)';
  return firstMatches(db, [
    ['id = ? AND +run IS NOT NULL', bare],
    ['source_key = ?', full],
    [`logged_id IN (?, ?) AND ${inRun}`, bare, full, run],
    [`task IN (?, ?) AND ${inRun}`, bare, full, run],
    ['source_key = ?', bare],
  ]);
}

/** Up to two items with no transcript that a table could mean. A bare name fits any run's. */
export function looseItemsNamed(db: Connection, name: ItemName): NamedItem[] {
  const [exact] = firstMatches(db, [['id = ? AND +run IS NULL', spellingsOf(name).full]]);
  if (exact) return [exact];
  return name.run ? [] : looseItemsOfRuns(db, name.item);
}

export function looseItemsOfRuns(db: Connection, bareName: string): NamedItem[] {
  return firstMatches(db, [['logged_id = ? AND +run IS NULL', bareName]]);
}
