import { useEffect, useRef } from 'react';
import type { Evidence } from '../../core/label.ts';
import type { Step } from '../../core/trajectory.ts';
import type { StepBadge } from './badges.ts';
import { ROLE_NAMES } from './step-view.tsx';

interface OutlineProps {
  steps: Step[];
  current: number;
  evidence: Evidence[];
  badges: StepBadge[];
  onPick: (step: number) => void;
}

export function Outline({ steps, current, evidence, badges, onPick }: OutlineProps) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.children[current - 1]?.scrollIntoView({ block: 'nearest' });
  }, [current]);

  return (
    <ol className="outline" ref={list} aria-label="Steps">
      {steps.map(({ role, toolCalls }, index) => {
        const number = index + 1;
        const calls = toolCalls.map(({ name }) => name).join(', ');
        const marks = new Map<string, string>();
        if (evidence.some(({ step }) => step === number)) marks.set('evidence', 'Evidence');
        for (const { step, tone, text } of badges) if (step === number) marks.set(tone, text);
        return (
          <li key={number}>
            <button
              type="button"
              tabIndex={-1}
              aria-current={number === current}
              onClick={() => onPick(number)}
            >
              <span className="step-number">{number}</span>
              <span className="truncate spacer">
                {calls ? <code>{calls}</code> : ROLE_NAMES[role]}
              </span>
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
            </button>
          </li>
        );
      })}
    </ol>
  );
}
