import { createContext, type RefObject } from 'react';
import type { Evidence } from '../../core/model/label.ts';
import type { KeyMap } from '../ui/use-keys.ts';
import { toShownRange } from './fields.ts';
import type { Block } from './layout.ts';
import type { MarkedRange } from './passage.tsx';
import type { ListHandle, Target } from './virtual-list.tsx';

const LINE_SCROLL = 80;

/** Lets a panel beside the transcript scroll it to a piece of evidence. */
export const ShowEvidenceContext = createContext<((piece: Evidence) => void) | null>(null);

export function scrollKeys(list: RefObject<ListHandle | null>): KeyMap {
  const page = () => innerHeight * 0.7;
  return {
    ArrowDown: () => list.current?.scrollBy(LINE_SCROLL),
    ArrowUp: () => list.current?.scrollBy(-LINE_SCROLL),
    PageDown: () => list.current?.scrollBy(page()),
    PageUp: () => list.current?.scrollBy(-page()),
  };
}

export function stepTarget(blocks: Block[], step: number): Target {
  const isOwn = (block: Block) => block.step === step;
  return { first: blocks.findIndex(isOwn), last: blocks.findLastIndex(isOwn) };
}

/** The block nearest to an earlier one's position, after the transcript has been laid out again. */
export function samePlaceTarget(blocks: Block[], { step, place }: Block): Target {
  const first = blocks.findLastIndex((block) => block.step === step && block.place <= place);
  return { first, atTop: true };
}

export function evidenceTarget(blocks: Block[], range: MarkedRange): Target {
  const first = blocks.findIndex(
    ({ step, pieces }) =>
      step === range.step &&
      pieces.some(({ row: { value }, end }) => {
        const shown = value?.field === range.field && toShownRange(value, range);
        return shown && shown.start < Math.min(shown.end, end);
      }),
  );
  return first < 0 ? stepTarget(blocks, range.step) : { first, inner: 'mark' };
}

export const CURRENT_MATCH = '[data-look~="found-now"]';
