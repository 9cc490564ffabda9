import { createContext, useContext } from 'react';
import { evidenceAt, type UnitRange } from '../../core/evidence.ts';
import type { Evidence } from '../../core/label.ts';
import type { Step } from '../../core/trajectory.ts';
import { type Excerpt, toFieldRange, toShownRange } from './fields.ts';
import { VisibleText } from './visible-text.tsx';

/** The step being drawn, and the ranges of its fields that are evidence. */
export const StepContext = createContext<{
  step: number;
  marked: (UnitRange & { field: string })[];
} | null>(null);

const sources = new WeakMap<Element, { step: number; excerpt: Excerpt }>();

/** Text of a step that can be selected as evidence. */
export function Passage({ excerpt }: { excerpt: Excerpt }) {
  const context = useContext(StepContext);
  const marked = (context?.marked ?? [])
    .filter(({ field }) => field === excerpt.field)
    .map((range) => toShownRange(excerpt, range))
    .filter(({ start, end }) => start < end);
  return (
    <span
      className="passage"
      dir="auto"
      ref={(element) => {
        if (element && context) sources.set(element, { step: context.step, excerpt });
      }}
    >
      <VisibleText text={excerpt.text} marked={marked} />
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

/** What is selected in the transcript, one piece per passage. Failing that, the whole of `step`. */
export function takeEvidence(steps: Step[], step: number): Evidence[] {
  const selection = getSelection();
  const range = selection && !selection.isCollapsed ? selection.getRangeAt(0) : undefined;
  const evidence = [...document.querySelectorAll('.passage')].flatMap((passage) => {
    const source = sources.get(passage);
    const field = source?.excerpt.field;
    if (!source || !field) return [];
    if (range ? !range.intersectsNode(passage) : source.step !== step) return [];
    const start = range && offsetIn(passage, range.startContainer, range.startOffset);
    const end = range && offsetIn(passage, range.endContainer, range.endOffset);
    const shown = { start: start ?? 0, end: end ?? source.excerpt.text.length };
    return (
      evidenceAt(steps, { step: source.step, field }, toFieldRange(source.excerpt, shown)) ?? []
    );
  });
  selection?.removeAllRanges();
  return evidence;
}
