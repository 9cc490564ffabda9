/** A worker's connection, kept between tasks: opening one takes longer than most Library reads. */
import { Snapshot } from '../../db/sqlite/snapshot.ts';

let kept: { openingId: string; db: Snapshot } | undefined;

export function keptSnapshot({ path, openingId }: { path: string; openingId: string }): Snapshot {
  if (kept && kept.openingId !== openingId) closeKept(kept.openingId);
  kept ??= { openingId, db: new Snapshot(path) };
  return kept.db;
}

export function closeKept(openingId: string): null {
  if (kept?.openingId !== openingId) return null;
  kept.db.close();
  kept = undefined;
  return null;
}
