import { fingerprintOf, groupNearDuplicates } from '../../core/judges/near-duplicates.ts';
import { overlappingTasks, placeTasks } from '../../core/judges/place-tasks.ts';
import type { SplitPart } from '../../core/judges/split.ts';
import type { Step } from '../../core/model/trajectory.ts';
import type { Connection } from '../sqlite/connection.ts';
import { contentId } from '../sqlite/hash.ts';
import { readTranscript } from '../text/transcripts.ts';

export interface SplitDesign {
  seed: number;
  testShare: number;
}

export function readSplitDesign(db: Connection) {
  return db.get<SplitDesign>('SELECT seed, test_share AS testShare FROM judge_split');
}

function drawOf(seed: number, task: string): number {
  return Number.parseInt(contentId(`${seed}:${task}`).slice(0, 8), 16) / 2 ** 32;
}

/** A task with no transcript has no request to compare, so its part follows from its name alone. */
export function partByName({ seed, testShare }: SplitDesign, task: string): SplitPart {
  return drawOf(seed, task) < testShare ? 'test' : 'development';
}

/** Undefined for a task that has never had a transcript. */
export function readPlace(db: Connection, task: string) {
  return db.get<{ part: SplitPart; overlaps: number }>(
    'SELECT part, overlaps FROM split_tasks WHERE id = ?',
    contentId(task),
  );
}

/** The stored form of the fingerprint of a transcript's request. */
export function fingerprintText(steps: Step[]): string {
  return Buffer.from(fingerprintOf(steps).buffer).toString('base64');
}

export function groupTasks(requests: [task: string, fingerprint: string | null][]) {
  const decoded = (text: string) =>
    new Int32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
  return groupNearDuplicates(
    requests.map(([task, text]) => ({ task, fingerprint: decoded(text ?? '') })),
  );
}

interface Fingerprint {
  item: number;
  text: string;
}

export function listUnfingerprinted(db: Connection): number[] {
  return db
    .tuples<[number]>('SELECT item FROM transcripts EXCEPT SELECT item FROM split_requests')
    .flat();
}

export function fingerprintsOf(db: Connection, items: number[]): Fingerprint[] {
  return items.flatMap((item) => {
    const steps = readTranscript(db, item)?.steps;
    return steps ? { item, text: fingerprintText(steps) } : [];
  });
}

/** The item may have been removed since it was read. */
export function storeFingerprint(db: Connection, { item, text }: Fingerprint): void {
  db.run('INSERT OR IGNORE INTO split_requests SELECT key, ? FROM items WHERE key = ?', text, item);
}

/** A task that has a part keeps it. */
export function storeParts(db: Connection, design: SplitDesign, groups: string[][]): void {
  db.write(() => {
    const placed = new Map<string, SplitPart>();
    for (const task of groups.flat()) {
      const part = readPlace(db, task)?.part;
      if (part) placed.set(task, part);
    }
    const parts = placeTasks({
      groups,
      placed,
      testShare: design.testShare,
      draw: (task) => drawOf(design.seed, task),
    });
    for (const [task, part] of parts) {
      if (!placed.has(task))
        db.run('INSERT INTO split_tasks VALUES (?, ?, 0)', contentId(task), part);
    }
    // The mark stays even if the near-duplicate is removed, since a judge may have been tuned on it.
    for (const task of overlappingTasks(groups, (task) => parts.get(task))) {
      db.run('UPDATE split_tasks SET overlaps = 1 WHERE id = ?', contentId(task));
    }
  });
}
