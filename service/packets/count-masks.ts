import type { MaskCount, MaskCounts } from '../../core/contract/packets.ts';
import { type Finder, patternFinder } from '../../core/packets/finders.ts';
import { Masker } from '../../core/packets/masker.ts';
import { MASK_IDS } from '../../core/packets/settings.ts';
import { findItem, readTrajectory } from '../../db/items/items.ts';
import { listPlannedRaters, listTurns, NEWCOMER } from '../../db/packets/turns.ts';
import type { StudyTask } from '../runtime/task.ts';
import { loadFinder } from './masks.ts';

/** A second or two of work. */
const CHARACTERS_SEARCHED = 10_000_000;
const EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

class Tally {
  private readonly find: Finder;
  private readonly items = new Set<string>();
  private readonly examples = new Set<string>();
  private matches = 0;

  constructor(find: Finder) {
    this.find = find;
  }

  get count(): MaskCount {
    return { matches: this.matches, trajectories: this.items.size, examples: [...this.examples] };
  }

  search(item: string, text: string, field?: string): void {
    for (const { start, end } of this.find(text, field)) {
      this.matches += 1;
      this.items.add(item);
      if (this.examples.size === EXAMPLES) continue;
      this.examples.add(text.slice(start, Math.min(end, start + EXAMPLE_LENGTH)).toWellFormed());
    }
  }
}

export async function countMasks(
  { patterns }: { patterns: string[] },
  { db }: StudyTask,
): Promise<MaskCounts> {
  const turns = [NEWCOMER, ...listPlannedRaters(db)].flatMap((rater) => listTurns(db, rater));
  const ids = new Set(turns.map(({ id }) => id));
  const builtIn = new Map<string, Tally>();
  for (const id of MASK_IDS) builtIn.set(id, new Tally(await loadFinder(db, id)));
  const own = new Map(patterns.map((pattern) => [pattern, new Tally(patternFinder(pattern))]));
  const tallies = [...builtIn.values(), ...own.values()];

  let [searched, characters] = [0, 0];
  for (const id of ids) {
    const item = findItem(db, id);
    if (characters > CHARACTERS_SEARCHED) break;
    // A masker walks the transcript, so that just what a packet would search is counted.
    const walker = new Masker([
      (text, field) => {
        characters += text.length;
        for (const tally of tallies) tally.search(id, text, field);
        return [];
      },
    ]);
    if (item) walker.transcript(readTrajectory(db, item));
    searched += 1;
  }

  const masks = Object.fromEntries([...builtIn].map(([id, { count }]) => [id, count]));
  return {
    searched,
    total: ids.size,
    masks: masks as MaskCounts['masks'],
    patterns: [...own].map(([pattern, { count }]) => ({ pattern, ...count })),
  };
}
