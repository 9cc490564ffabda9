import { useVirtualizer } from '@tanstack/react-virtual';
import { CircleAlert, CornerDownRight } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Step } from '../../core/model/trajectory.ts';
import { isJsonObject } from '../../core/util/json.ts';
import type { StepBadge } from './badges.ts';
import { ROLE_NAMES } from './blocks.ts';

const ROW_HEIGHT = 28;
const PREVIEW_LENGTH = 60;

function Summary({ step: { role, agent, text, toolCalls } }: { step: Step }) {
  const calls = toolCalls.map(({ name }) => name).join(', ');
  const given = toolCalls[0]?.arguments;
  const texts = calls ? (isJsonObject(given) ? Object.values(given) : [given]) : [text];
  const glimpse = texts.find((value) => typeof value === 'string')?.slice(0, PREVIEW_LENGTH);
  return (
    <>
      {calls ? <code>{calls}</code> : (role === 'assistant' && agent) || ROLE_NAMES[role]}{' '}
      <span className="muted">{glimpse}</span>
    </>
  );
}

function Marks({ badges, isEvidence }: { badges: StepBadge[]; isEvidence: boolean }) {
  const marks = new Map<string, string>(isEvidence ? [['evidence', 'Evidence']] : []);
  for (const { tone, text, answer } of badges) if (answer === undefined) marks.set(tone, text);
  const answers = badges.filter(({ answer }) => answer !== undefined);
  const [first] = answers;
  const differ = answers.some(({ answer }) => answer !== first?.answer);
  return (
    <>
      {first && (
        <span
          className="pill"
          data-tone={first.tone}
          title={answers.map(({ title }) => title).join('\n')}
        >
          {differ && '≠ '}
          {first.answer}
        </span>
      )}
      {[...marks].map(([kind, text]) => (
        <span
          key={kind}
          className="step-mark"
          data-kind={kind}
          role="img"
          aria-label={text}
          title={text}
        />
      ))}
    </>
  );
}

interface OutlineProps {
  steps: Step[];
  current: number;
  /** The step at the top of the transcript. */
  top: number;
  evidence: ReadonlyMap<number, unknown>;
  badges: Map<number, StepBadge[]>;
  onPick: (step: number) => void;
}

export function Outline({ steps, current, top, evidence, badges, onPick }: OutlineProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: steps.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  useEffect(() => {
    if (top > 0) virtualizer.scrollToIndex(top - 1);
  }, [virtualizer, top]);
  useEffect(() => virtualizer.scrollToIndex(current - 1), [virtualizer, current]);

  return (
    <div className="outline" ref={scroller}>
      <ol aria-label="Steps" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start, size }) => {
          const step = steps[index];
          const number = index + 1;
          return (
            step && (
              <li key={number} style={{ top: start, height: size }} data-top={number === top}>
                <button
                  type="button"
                  tabIndex={-1}
                  aria-current={number === current}
                  data-prefilled={step.prefilled}
                  title={step.prefilled ? 'Prefilled' : step.agent}
                  onClick={() => onPick(number)}
                >
                  <span className="step-number">{number}</span>
                  {step.agent !== undefined && <CornerDownRight className="muted" />}
                  <span className="truncate spacer">
                    <Summary step={step} />
                  </span>
                  {step.toolCalls.some(({ isError }) => isError) && (
                    <CircleAlert className="step-error" role="img" aria-label="Error" />
                  )}
                  <Marks badges={badges.get(number) ?? []} isEvidence={evidence.has(number)} />
                </button>
              </li>
            )
          );
        })}
      </ol>
    </div>
  );
}
