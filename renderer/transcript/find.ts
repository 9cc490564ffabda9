import type { UnitRange } from '../../core/model/evidence.ts';
import { literalPattern } from '../../core/util/literal-pattern.ts';
import type { Block } from './layout.ts';
import type { Piece } from './pieces.ts';

export interface Pattern {
  regExp: RegExp;
  /** How far a match can extend from one piece into the next. */
  reach: number;
}

/** A range of a row's name, or of its whole value. */
export interface FindMatch extends UnitRange {
  piece: Piece;
  inName: boolean;
}

/** Matches any of the terms, literally and in either case. */
export function patternOf(terms: string[]): Pattern | null {
  const longestFirst = terms.filter(Boolean).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map(literalPattern);
  const [longest] = longestFirst;
  return longest
    ? { regExp: new RegExp(escaped.join('|'), 'gi'), reach: longest.length - 1 }
    : null;
}

/**
 * The matches that start in a piece. With `spill`, also a match that continues from the piece
 * before.
 */
export function matchesIn(piece: Piece, { regExp, reach }: Pattern, spill = false): FindMatch[] {
  const matches: FindMatch[] = [];
  function scan(text: string, offset: number, limit: number, inName: boolean): void {
    regExp.lastIndex = 0;
    for (let found = regExp.exec(text); found; found = regExp.exec(text)) {
      const start = offset + found.index;
      if (start < limit) matches.push({ piece, inName, start, end: offset + regExp.lastIndex });
    }
  }
  const { name, value } = piece.row;
  if (piece.start === 0) scan(name, 0, name.length, true);
  if (value && !piece.isImage) {
    const from = spill ? Math.max(piece.start - reach, 0) : piece.start;
    scan(value.text.slice(from, piece.end + reach), from, piece.end, false);
  }
  return matches;
}

function matchesOf({ pieces }: Block, pattern: Pattern): FindMatch[] {
  return pieces.flatMap((piece) => matchesIn(piece, pattern));
}

/**
 * The matches in a transcript. Only counts are kept, because one letter can match a million times.
 */
export class FindMatches {
  readonly total: number;
  private readonly blocks: Block[];
  private readonly pattern: Pattern;
  private readonly counts: number[];

  constructor(blocks: Block[], pattern: Pattern) {
    this.blocks = blocks;
    this.pattern = pattern;
    this.counts = blocks.map((block) => matchesOf(block, pattern).length);
    this.total = this.counts.reduce((sum, count) => sum + count, 0);
  }

  /** The match at this index, counting from 0 in reading order. */
  at(index: number): { block: Block; match: FindMatch } | undefined {
    let left = index;
    for (const [place, count] of this.counts.entries()) {
      const block = left < count && this.blocks[place];
      const match = block && matchesOf(block, this.pattern)[left];
      if (block && match) return { block, match };
      left -= count;
    }
    return undefined;
  }
}
