import type { Pair } from './alignment.ts';
import { type Block, guessHeight } from './layout.ts';

/** A long call is split into rows of this many blocks, so that the list can still virtualise it. */
const BLOCKS_PER_ROW = 6;

/** Blocks of two trajectories that start level with each other. */
export interface PairRow {
  /** The pair's index in the alignment. The next field is the row's index within the pair. */
  pair: number;
  place: number;
  sides: Block[][];
}

export function keyOfRow({ pair, place }: PairRow): string {
  return `${pair}:${place}`;
}

export function guessRowHeight({ sides }: PairRow): number {
  return Math.max(...sides.map((side) => side.reduce((sum, block) => sum + guessHeight(block), 0)));
}

/** A step's blocks by section: 0 is its message, and each call starts the next. */
function sectionsOf(blocks: Block[]): Map<number, Block[]> {
  let section = 0;
  return Map.groupBy(blocks, ({ kind }) => (kind === 'call' ? ++section : section));
}

export function pairRows(pairs: Pair[], blocks: Block[][]): PairRow[] {
  const byStep = blocks.map((own) => Map.groupBy(own, ({ step }) => step));
  return pairs.flatMap(({ left = 0, right = 0 }, pair) => {
    const steps = [left, right].map((step, side) => sectionsOf(byStep[side]?.get(step) ?? []));
    const last = Math.max(...steps.flatMap((sections) => [...sections.keys()]));
    const rows: PairRow[] = [];
    for (let section = 0; section <= last; section++) {
      const whole = steps.map((sections) => sections.get(section) ?? []);
      for (let from = 0; whole.some(({ length }) => from < length); from += BLOCKS_PER_ROW) {
        const sides = whole.map((side) => side.slice(from, from + BLOCKS_PER_ROW));
        rows.push({ pair, place: rows.length, sides });
      }
    }
    return rows;
  });
}
