import type { TrajectoryRow } from '../../db/items.ts';
import type { ReadyEntry, ReadyTrajectory } from './batches.ts';

/** How much of one file or folder is read before any of it is stored. The rest streams. */
const LOOK_AHEAD = { entries: 2000, characters: 50_000_000 };

export type Sibling = Pick<TrajectoryRow, 'id' | 'sourceKey' | 'suite' | 'task'>;

export function groupOf({ baseRun, condition }: TrajectoryRow): string {
  return condition + baseRun;
}

export function sizeOf(entry: ReadyEntry): number {
  if (entry.kind !== 'trajectory') return 0;
  const bytes = (entry.images ?? []).reduce((sum, image) => sum + image.bytes.length, 0);
  return entry.row.steps.length + entry.row.record.length + bytes;
}

/** The file or folder that holds the rest of a trajectory's experiment. */
export function originOf({ pass, file }: ReadyTrajectory): string {
  return pass ?? file;
}

/**
 * Gives the first trajectory of each run in a file or folder the list of those that follow it. One
 * transcript cannot show whether it is from a copy of a stored run or from another experiment, but
 * the list can.
 */
export async function* withSiblings(
  entries: AsyncIterable<ReadyEntry>,
): AsyncGenerator<ReadyEntry> {
  const held: ReadyEntry[] = [];
  const groups = new Map<string, Sibling[]>();
  let origin = '';
  let characters = 0;
  let isStreaming = false;
  for await (const entry of entries) {
    if (entry.kind === 'trajectory' && originOf(entry) !== origin) {
      yield* held.splice(0);
      groups.clear();
      [origin, characters, isStreaming] = [originOf(entry), 0, false];
    }
    if (isStreaming || entry.kind === 'progress') {
      yield entry;
      continue;
    }
    held.push(entry);
    if (entry.kind === 'trajectory') {
      const { id, sourceKey, suite, task } = entry.row;
      const siblings = groups.get(groupOf(entry.row)) ?? [];
      if (siblings.push({ id, sourceKey, suite, task }) === 1) entry.siblings = siblings;
      groups.set(groupOf(entry.row), siblings);
    }
    characters += sizeOf(entry);
    isStreaming = held.length >= LOOK_AHEAD.entries || characters >= LOOK_AHEAD.characters;
    if (isStreaming) yield* held.splice(0);
  }
  yield* held;
}
