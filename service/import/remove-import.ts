import type { RemovalPreview } from '../../core/contract/transfer.ts';
import {
  type Removed,
  removeImport,
  removeSome,
  requireRemovable,
  sumOfRemoved,
} from '../../db/import/removal.ts';
import { RemovalTally } from '../../db/import/removal-preview.ts';
import { compactIfQuick } from '../../db/sqlite/erase.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { LongWrite } from '../runtime/long-writes.ts';
import { runTask, type WorkOptions } from '../runtime/pool.ts';

/** A few milliseconds of work, with several ratings on each. */
const ITEMS_IN_A_STEP = 20;

function stepsOver(items: number[], work: (some: number[]) => void): (() => void)[] {
  return Array.from(
    { length: Math.ceil(items.length / ITEMS_IN_A_STEP) },
    (_, step) => () => work(items.slice(step * ITEMS_IN_A_STEP, (step + 1) * ITEMS_IN_A_STEP)),
  );
}

export async function previewRemoval(
  db: StudyConnection,
  key: number,
  { signal }: WorkOptions,
): Promise<RemovalPreview> {
  const { first, last } = await runTask('import.items', key, { db, signal });
  requireRemovable(db, key);
  const tally = new RemovalTally(db, key);
  const steps = stepsOver([...first, ...last], (some) => tally.add(some));
  await new LongWrite(db).run(steps, { signal, dryRun: true });
  return tally.preview;
}

/**
 * It cannot be cancelled once it has begun to write, since half an import is of no use. `onRemoved`
 * may delete more, before the file is compacted.
 */
export async function removeInSteps(
  db: StudyConnection,
  key: number,
  { signal, progress }: WorkOptions,
  onRemoved: () => void,
): Promise<Removed & { isCompacted: boolean }> {
  const { first } = await runTask('import.items', key, { db, signal });
  requireRemovable(db, key);
  const write = new LongWrite(db);
  const counts: Removed[] = [];
  await write.run(
    stepsOver(first, (some) => counts.push(removeSome(db, key, some))),
    { progress },
  );
  const last = await write.commit(() => removeImport(db, key));
  onRemoved();
  return {
    ...counts.reduce(sumOfRemoved, last),
    isCompacted: !write.hasMetLabeling && compactIfQuick(db),
  };
}
