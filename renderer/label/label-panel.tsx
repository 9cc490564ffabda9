import { EyeOff } from 'lucide-react';
import { type CSSProperties, useEffect, useRef } from 'react';
import { create, useStore } from 'zustand';
import type { ItemView } from '../../core/contract/library.ts';
import { counted } from '../../core/plural.ts';
import { settleAnswers } from '../../core/verdict.ts';
import { useStudy } from '../app/store.ts';
import { Rationales } from '../transcript/rationales.tsx';
import { useKeys } from '../ui/use-keys.ts';
import type { Answering } from './answering.ts';
import { EvidenceList } from './evidence-list.tsx';
import type { RubricKey } from './keys.ts';
import { LabelActions } from './label-actions.tsx';
import { AskedAgain, PracticeNotice } from './label-notices.tsx';
import { QuestionBlock } from './question-block.tsx';
import type { LabelSession } from './session.ts';
import { keepEvidence, NOTE_ID } from './use-label-keys.ts';

const useDefinitions = create(() => ({ shown: false }));
const toggleDefinitions = () => useDefinitions.setState(({ shown }) => ({ shown: !shown }));

interface LabelPanelProps {
  session: LabelSession;
  answering: Answering;
  granted: RubricKey[];
  item: ItemView;
  onStep: (step: number) => void;
}

export function LabelPanel({ session, answering, granted, item, onStep }: LabelPanelProps) {
  const { mode, rubric, questions } = useStudy();
  const { content, editing, seat } = useStore(session.store);
  const practice = seat?.practice;
  const definitions = useDefinitions((state) => state.shown);
  useKeys({ d: { name: 'Show or hide definitions', run: toggleDefinitions } });

  // The verdicts on the first question are what the rater wants to see after submitting.
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!editing) body.current?.scrollTo({ top: 0 });
  }, [editing]);

  const verdicts = item.verdicts ?? [];
  const judges = (mode === 'blind' ? [] : item.judges).map((judge) => ({
    judge,
    answers: settleAnswers(verdicts.filter((v) => v.judge === judge).flatMap((v) => v.answers)),
  }));
  const known = practice?.answer?.answers.filter(({ value }) => value !== null);
  const columns = known
    ? [{ judge: 'Known answer', answers: settleAnswers(known) }, ...judges]
    : judges;
  const { asked } = answering;
  // Judges may have answered questions that raters are not asked.
  const others = questions.filter(({ id }) => !rubric.questions.some((own) => own.id === id));
  const withheld = item.verdicts === null && judges.length > 0;

  return (
    <aside
      className="side-panel label-panel"
      aria-label="Your label"
      data-definitions={definitions}
      style={{ '--judges': columns.length } as CSSProperties}
    >
      <div className="panel-body" ref={body}>
        {practice && (
          <PracticeNotice
            practice={practice}
            questions={rubric.questions}
            own={item.own.label?.answers ?? []}
            onStep={onStep}
          />
        )}
        <AskedAgain
          questions={rubric.questions.filter(({ id }) => item.own.askAgain.includes(id))}
        />
        <header className="form-row">
          <button
            type="button"
            className="row muted"
            aria-pressed={definitions}
            onClick={toggleDefinitions}
          >
            {definitions ? 'Hide' : 'Show'} definitions <kbd aria-hidden>D</kbd>
          </button>
          {columns.map(({ judge }) => (
            <span className="judge-name truncate" key={judge} title={judge}>
              {judge}
            </span>
          ))}
        </header>
        <div className="questions">
          {withheld && (
            <p className="withheld" title={`${counted(judges.length, 'verdict')} withheld`}>
              <EyeOff />
              Shown once you submit
            </p>
          )}
          {[...rubric.questions, ...others].map((question, index) => (
            <QuestionBlock
              key={question.id}
              question={question}
              answering={answering}
              granted={granted}
              columns={columns}
              editing={editing}
              isAsked={asked.includes(question)}
              isFirst={index === 0}
            />
          ))}
        </div>
        <Rationales verdicts={verdicts} onStep={onStep} />
        {(editing || content.evidence.length > 0) && (
          <section className="panel-section" aria-label="Evidence">
            <h2 className="eyebrow">Evidence</h2>
            <EvidenceList
              evidence={content.evidence}
              onStep={onStep}
              onRemove={editing ? (piece) => answering.toggleEvidence([piece]) : undefined}
            />
            {editing && (
              <button
                type="button"
                className="row muted"
                // A press would otherwise clear the selection before the click could read it.
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => keepEvidence(session, answering)}
              >
                <kbd aria-hidden>E</kbd> Keep the selected text, or the current step
              </button>
            )}
          </section>
        )}
        {(editing || content.note !== '') && (
          <label className="panel-section">
            <span className="row">
              <span className="eyebrow">Note</span>
              {editing && <kbd aria-hidden>A</kbd>}
            </span>
            <textarea
              id={NOTE_ID}
              dir="auto"
              readOnly={!editing}
              value={content.note}
              onChange={(event) => session.edit({ note: event.target.value }, { undoable: false })}
            />
          </label>
        )}
      </div>
      <LabelActions session={session} answering={answering} item={item} />
    </aside>
  );
}
