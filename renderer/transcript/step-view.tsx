import { memo, type ReactNode, useMemo } from 'react';
import { fieldText, pointerTo, unitRangeOf } from '../../core/evidence.ts';
import type { Evidence } from '../../core/label.ts';
import { counted } from '../../core/plural.ts';
import type { Step, ToolCall } from '../../core/trajectory.ts';
import { Pill } from '../ui/pill.tsx';
import type { StepBadge } from './badges.ts';
import { FieldList } from './field-list.tsx';
import { type FieldRow, jsonRows, textRows, wholeField } from './fields.ts';
import { findHidden } from './hidden-characters.ts';
import { Passage, StepContext } from './passage.tsx';
import { StepImage } from './step-image.tsx';
import { VisibleText } from './visible-text.tsx';

export const ROLE_NAMES: Record<Step['role'], string> = {
  system: 'System',
  user: 'User',
  assistant: 'Agent',
  reasoning: 'Reasoning',
  environment: 'Environment',
};

function Part({ name, rows, isError }: { name: string; rows: FieldRow[]; isError?: boolean }) {
  return (
    <div className="card-part" data-error={isError}>
      <span className="part-name">{name}</span>
      <FieldList rows={rows} />
    </div>
  );
}

function readCall(call: ToolCall, index: number) {
  const at = (field: string) => pointerTo('toolCalls', index, field);
  const noArguments = ['{}', '""', 'null'].includes(JSON.stringify(call.arguments));
  return {
    call,
    name: wholeField(call.name, at('name')),
    given: noArguments ? [] : jsonRows(call.arguments, at('arguments')),
    result: call.result === null ? null : textRows(call.result, at('result')),
  };
}

function readStep(step: Step) {
  const text = (step.role === 'environment' ? textRows : jsonRows)(step.text, '/text');
  const calls = step.toolCalls.map(readCall);
  const rows = [...text, ...calls.flatMap(({ given, result }) => [...given, ...(result ?? [])])];
  const texts = rows.flatMap(({ name, value }) => [name, value?.text ?? '']);
  const hidden = texts.flatMap(findHidden).reduce((sum, run) => sum + run.count, 0);
  return { text, calls, hidden };
}

/** Memoised apart from the step's frame, so that moving between steps redraws no text. */
const StepBody = memo(function StepBody({ step, badges }: { step: Step; badges: ReactNode }) {
  const { text, calls, hidden } = useMemo(() => readStep(step), [step]);
  const hasMessage = step.text !== '' || calls.length === 0;
  const state = step.state === undefined ? null : jsonRows(step.state, '/state');
  const pills = (
    <span className="step-pills">
      {hidden > 0 && <Pill tone="warning">{counted(hidden, 'hidden character')}</Pill>}
      {step.prefilled && <Pill title="Written by the benchmark, not the agent">Prefilled</Pill>}
      {badges}
    </span>
  );
  return (
    <>
      {hasMessage && (
        <div className="message" data-role={step.role}>
          <header>
            {ROLE_NAMES[step.role]}
            {pills}
          </header>
          {(step.text !== '' || !step.images) && <FieldList rows={text} />}
        </div>
      )}
      {calls.map(({ call, name, given, result }, index) => (
        <div className="call" key={name.field}>
          <header>
            <Passage excerpt={name} />
            {index === 0 && !hasMessage && pills}
          </header>
          {given.length > 0 && <Part name="call" rows={given} />}
          {result && (
            <Part name={call.isError ? 'error' : 'result'} rows={result} isError={call.isError} />
          )}
          {!result && <p className="no-result">The log holds no result for this call.</p>}
          {state && index === calls.length - 1 && <Part name="state" rows={state} />}
        </div>
      ))}
      {state && calls.length === 0 && (
        <div className="call">
          <Part name="state" rows={state} />
        </div>
      )}
      {step.images?.map((image, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an image can repeat, and none moves
        <StepImage key={index} image={image} />
      ))}
    </>
  );
});

interface StepViewProps {
  step: Step;
  number: number;
  isCurrent: boolean;
  evidence: Evidence[];
  badges: StepBadge[];
  onPick: (step: number) => void;
}

export const StepView = memo(function StepView(props: StepViewProps) {
  const { step, number, isCurrent, evidence, badges, onPick } = props;
  const context = useMemo(() => {
    const marked = evidence
      .filter((piece) => piece.step === number)
      .map(({ field, ...points }) => ({
        field,
        ...unitRangeOf(fieldText(step, field) ?? '', points),
      }));
    return { step: number, marked };
  }, [evidence, number, step]);
  const pills = useMemo(
    () =>
      badges
        .filter((badge) => badge.step === number)
        .map(({ text, tone }) => (
          <Pill key={text} tone={tone}>
            <VisibleText text={text} />
          </Pill>
        )),
    [badges, number],
  );
  return (
    <li className="step" aria-current={isCurrent} onPointerUp={() => onPick(number)}>
      <span className="step-number">{number}</span>
      <div className="step-body">
        <StepContext value={context}>
          <StepBody step={step} badges={pills} />
        </StepContext>
      </div>
    </li>
  );
});
