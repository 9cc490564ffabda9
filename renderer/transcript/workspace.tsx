import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import type { ItemView } from '../../core/contract/library.ts';
import type { Evidence } from '../../core/label.ts';
import { EmptyState } from '../ui/empty-state.tsx';
import { useKeys } from '../ui/use-keys.ts';
import type { StepBadge } from './badges.ts';
import {
  CONTEXT_TABS,
  ContextDialog,
  type ContextTab,
  type SourceAccess,
} from './context-dialog.tsx';
import { Outline } from './outline.tsx';
import { StepView } from './step-view.tsx';
import './transcript.css';

const LINE_SCROLL = 80;
const CONTEXT_KEYS: Partial<Record<ContextTab, string>> = { system: 'C', source: 'G' };

interface WorkspaceProps extends SourceAccess {
  item: ItemView;
  step: number;
  onStep: (step: number) => void;
  evidence: Evidence[];
  badges: StepBadge[];
  /** Above the outline, and beside the transcript. */
  heading: ReactNode;
  children: ReactNode;
}

/** A trajectory laid out for reading: outline, transcript, and a panel. Key it by the item. */
export function Workspace(props: WorkspaceProps) {
  const { item, step, onStep, evidence, badges, heading, children, rater, reveal } = props;
  const { steps, context } = item.trajectory;
  const [contextTab, setContextTab] = useState<ContextTab | null>(null);
  const scroller = useRef<HTMLElement>(null);

  // A step that was clicked is already in view, and scrolling would spoil a selection in it.
  const clicked = useRef(1);
  const pickInPlace = useCallback(
    (picked: number) => {
      clicked.current = picked;
      onStep(picked);
    },
    [onStep],
  );
  useEffect(() => {
    const element = scroller.current?.querySelectorAll('.step')[step - 1];
    if (element && clicked.current !== step) {
      const fits = element.clientHeight < (scroller.current?.clientHeight ?? 0);
      element.scrollIntoView({ block: fits ? 'nearest' : 'start' });
    }
    clicked.current = 0;
  }, [step]);

  const scroll = (top: number) => () => scroller.current?.scrollBy({ top });
  const page = (direction: number) => () => scroll(direction * innerHeight * 0.8)();
  useKeys({
    j: () => onStep(Math.max(Math.min(step + 1, steps.length), 1)),
    k: () => onStep(Math.max(step - 1, 1)),
    ArrowDown: scroll(LINE_SCROLL),
    ArrowUp: scroll(-LINE_SCROLL),
    PageDown: page(1),
    PageUp: page(-1),
    c: () => setContextTab('system'),
    g: () => setContextTab('source'),
  });

  const isAbsent = {
    system: !context.system,
    tools: context.tools.length === 0,
    state: context.initialState === null,
    source: !item.hasTranscript,
  };
  return (
    <main className="workspace">
      <aside className="sidebar" aria-label="Outline">
        {heading}
        <h2 className="eyebrow">Steps</h2>
        <Outline steps={steps} current={step} evidence={evidence} badges={badges} onPick={onStep} />
        <h2 className="eyebrow">Context</h2>
        {CONTEXT_TABS.map(({ id, name }) => (
          <button key={id} type="button" className="context-link" onClick={() => setContextTab(id)}>
            {name}
            <span className="muted spacer">
              {isAbsent[id] ? 'none' : id === 'tools' && context.tools.length}
            </span>
            {CONTEXT_KEYS[id] && <kbd aria-hidden>{CONTEXT_KEYS[id]}</kbd>}
          </button>
        ))}
      </aside>
      <section className="transcript" aria-label="Transcript" ref={scroller}>
        {steps.length === 0 && (
          <EmptyState title="No transcript">
            {item.hasTranscript
              ? 'The log holds no steps for this trajectory.'
              : 'A ratings table names this item. Import its log to read it here.'}
          </EmptyState>
        )}
        <ol>
          {steps.map((shown, index) => (
            <StepView
              // biome-ignore lint/suspicious/noArrayIndexKey: a step's place is its identity
              key={index}
              step={shown}
              number={index + 1}
              isCurrent={index + 1 === step}
              evidence={evidence}
              badges={badges}
              onPick={pickInPlace}
            />
          ))}
        </ol>
      </section>
      {children}
      {contextTab && (
        <ContextDialog
          item={item}
          tab={contextTab}
          onChange={setContextTab}
          rater={rater}
          reveal={reveal}
        />
      )}
    </main>
  );
}
