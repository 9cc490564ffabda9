import type { Image } from '../../core/model/trajectory.ts';
import type { FieldRow } from './fields.ts';
import { LINE_WIDTH, MOST_LINES, type Piece, piecesOf } from './pieces.ts';

export const DEEPEST_INDENT = 6;
const WIDEST_NAME = 32;
const MOST_STEPS = 2 ** 20;
/** Text up to this length is always one block, so it need not be parsed until it is drawn. */
const SHORT = 1000;

type Kind = 'heading' | 'message' | 'call' | 'part' | 'state' | 'note' | 'image';

interface Traits {
  isError?: boolean;
  /** For a state that could be shown as a diff: whether it is shown whole. */
  isWhole?: boolean;
  image?: Image;
}

interface Content {
  pieces: Piece[];
  /** The width of the column of names, in characters. 0 if the value has no fields. */
  nameWidth: number;
}

const NO_CONTENT: Content = { pieces: [], nameWidth: 0 };

/**
 * The unit of drawing. A step is a series of blocks, none much taller than a screen, so that one
 * huge result can be virtualised like many small steps. Find and evidence read blocks, never the
 * DOM.
 */
export class Block {
  readonly kind: Kind;
  /** 0 for a block of the context. */
  readonly step: number;
  /** The block's position within its step. */
  readonly place: number;
  /** Text that Concord adds: a role, the name of a part of a call, or a remark. */
  readonly label: string;
  readonly traits: Traits;
  /** Whether this block continues the one before it, and whether the next one continues it. */
  continues = false;
  isContinued = false;
  /** The block's position in a card, if it is in one. */
  card: 'first' | 'middle' | 'last' | 'only' | undefined;
  /** An estimate of the lines of text that the block takes on screen. */
  lines = 0;
  source: Content | (() => Content) = NO_CONTENT;

  constructor(kind: Kind, step: number, place: number, label: string, traits: Traits) {
    this.kind = kind;
    this.step = step;
    this.place = place;
    this.label = label;
    this.traits = traits;
  }

  get pieces(): Piece[] {
    return this.content().pieces;
  }

  get nameWidth(): number {
    return this.content().nameWidth;
  }

  private content(): Content {
    if (typeof this.source === 'function') this.source = this.source();
    return this.source;
  }
}

/** A number, because the list asks for every block's key and strings would be slow to make. */
export function blockKey({ step, place }: Block): number {
  return step + place * MOST_STEPS;
}

/** In pixels. It only has to be close: a block is measured once it is drawn. */
export function guessHeight({ kind, lines }: Block): number {
  return kind === 'image' ? 368 : Math.max(lines, 1) * 20 + 14;
}

/** Collects blocks in reading order. */
export class Layout {
  readonly blocks: Block[] = [];
  readonly raw: boolean;
  private step = 0;
  private place = 0;

  constructor(raw: boolean) {
    this.raw = raw;
  }

  begin(step: number): void {
    this.step = step;
    this.place = 0;
  }

  add(kind: Kind, label: string, traits: Traits = {}): Block {
    const block = new Block(kind, this.step, this.place++, label, traits);
    this.blocks.push(block);
    return block;
  }

  /** `length` is the length of the text that `read` turns into rows. */
  addText(
    kind: Kind,
    label: string,
    length: number,
    read: () => FieldRow[],
    traits?: Traits,
  ): void {
    if (length > SHORT) this.addRows(kind, label, read(), traits);
    else {
      const block = this.add(kind, label, traits);
      block.source = () => this.cut(read());
      block.lines = Math.ceil(length / (kind === 'message' ? LINE_WIDTH : LINE_WIDTH / 3));
    }
  }

  addRows(kind: Kind, label: string, rows: FieldRow[], traits?: Traits): void {
    const { pieces, nameWidth } = this.cut(rows);
    const start = () =>
      Object.assign(this.add(kind, label, traits), { source: { pieces: [], nameWidth } });
    let block: Block = start();
    for (const piece of pieces) {
      if (block.lines > 0 && block.lines + piece.lines > MOST_LINES) {
        block.isContinued = true;
        block = start();
        block.continues = true;
      }
      block.pieces.push(piece);
      block.lines += piece.lines;
    }
  }

  /** Puts the blocks that `fill` adds in one card. */
  addCard(fill: () => void): void {
    const first = this.blocks.length;
    fill();
    this.blocks.slice(first).forEach((block, index, { length }) => {
      if (index === 0) block.card = length === 1 ? 'only' : 'first';
      else block.card = index === length - 1 ? 'last' : 'middle';
    });
  }

  private cut(rows: FieldRow[]): Content {
    const widthOf = ({ name, depth }: FieldRow) =>
      name.length + 2 * Math.min(depth, DEEPEST_INDENT);
    const widest = rows.reduce((most, row) => Math.max(most, widthOf(row)), 0);
    return {
      pieces: rows.flatMap((row) => piecesOf(row, { images: !this.raw })),
      nameWidth: Math.min(widest, WIDEST_NAME),
    };
  }
}
