import { createContext, useContext, useMemo } from 'react';
import { fieldText, type UnitRange, unitRangeOf } from '../../core/model/evidence.ts';
import type { Evidence } from '../../core/model/label.ts';
import type { Step } from '../../core/model/trajectory.ts';
import { type FieldRow, toShownRange } from './fields.ts';
import { type FindMatch, matchesIn, type Pattern } from './find.ts';
import { type StyledRange, stylesOf } from './highlight.ts';
import type { Block } from './layout.ts';
import { type Piece, pieceText } from './pieces.ts';
import { evidenceIn, evidenceOfStep, type Stretch, stretchesBetween } from './selection.ts';
import { VisibleText } from './visible-text.tsx';

/** Evidence with its offsets in UTF-16 units, as the DOM counts them. */
export type MarkedRange = UnitRange & Pick<Evidence, 'step' | 'field'>;

export function markedRangeOf(steps: Step[], { step, field, ...points }: Evidence): MarkedRange {
  const holder = steps[step - 1];
  return { step, field, ...unitRangeOf((holder && fieldText(holder, field)) ?? '', points) };
}

interface Marks {
  /** The blocks that a selection can run through. */
  blocks: Block[];
  /** By step. */
  evidence?: Map<number, MarkedRange[]>;
  pattern?: Pattern | null;
  match?: FindMatch;
  /** In a comparison: the values that the other trajectory lacks, with the words that differ. */
  differences?: Map<FieldRow, StyledRange[]>;
}

export const MarksContext = createContext<Marks>({ blocks: [] });

const sources = new WeakMap<Element, { blocks: Block[]; piece: Piece }>();

function foundSpans(piece: Piece, inName: boolean, { pattern, match }: Marks): StyledRange[] {
  if (!pattern) return [];
  const spans = matchesIn(piece, pattern, true)
    .filter((found) => found.inName === inName)
    .map(({ start, end }) => ({ start, end, look: 'found' }));
  const isHere = match?.piece.row === piece.row && match.inName === inName;
  return isHere ? [...spans, { start: match.start, end: match.end, look: 'found-now' }] : spans;
}

export function FieldName({ piece }: { piece: Piece }) {
  const marks = useContext(MarksContext);
  return <VisibleText text={piece.row.name} spans={foundSpans(piece, true, marks)} />;
}

/** Text of a step that can be found, and selected as evidence. */
export function Passage({ piece, step }: { piece: Piece; step: number }) {
  const marks = useContext(MarksContext);
  const styles = useMemo(() => stylesOf(piece), [piece]);
  const { value } = piece.row;
  const evidence = (marks.evidence?.get(step) ?? []).flatMap((range) =>
    value?.field === range.field ? { ...toShownRange(value, range), look: 'evidence' } : [],
  );
  const differences = marks.differences?.get(piece.row) ?? [];
  const marked = [...evidence, ...differences, ...foundSpans(piece, false, marks)].map(
    ({ start, end, look }) => ({
      start: start - piece.start,
      end: end - piece.start,
      look,
    }),
  );
  return (
    <span
      className="passage"
      dir="auto"
      data-differs={marks.differences?.has(piece.row)}
      ref={(element) => {
        if (element) sources.set(element, { blocks: marks.blocks, piece });
      }}
    >
      <VisibleText text={pieceText(piece)} spans={[...styles, ...marked]} />
    </span>
  );
}

function offsetIn(passage: Element, node: Node, offset: number): number | undefined {
  if (!passage.contains(node)) return undefined;
  const before = new Range();
  before.setStart(passage, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

/**
 * The selected text, or null. Only its two ends are read from the DOM, since rows between may not
 * be drawn.
 */
export function selectedStretches(): Stretch[] | null {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const touched = [...document.querySelectorAll('.passage')].filter((p) => range.intersectsNode(p));
  const [first, last] = [touched[0], touched.at(-1)];
  const [from, to] = [first && sources.get(first), last && sources.get(last)];
  if (!first || !last || !from || !to) return [];
  const start = offsetIn(first, range.startContainer, range.startOffset) ?? 0;
  const end = offsetIn(last, range.endContainer, range.endOffset) ?? to.piece.end - to.piece.start;
  return stretchesBetween(from.blocks, { ...from, offset: start }, { ...to, offset: end });
}

/** The transcript's selection as evidence, or the whole of `step` if nothing is selected. */
export function takeEvidence(steps: Step[], step: number): Evidence[] {
  const stretches = selectedStretches();
  getSelection()?.removeAllRanges();
  return stretches ? evidenceIn(steps, stretches) : evidenceOfStep(steps, step);
}
