import { useEffect, useEffectEvent, useState } from 'react';
import { useStore } from 'zustand';
import { createClient } from '../../core/contract/client.ts';
import { type Answer, EMPTY_LABEL } from '../../core/model/label.ts';
import type { Question } from '../../core/model/rubric.ts';
import { Answering } from '../labels/answering.ts';
import { grantKeys } from '../labels/keys.ts';
import { QuestionBlock } from '../labels/question-block.tsx';
import { LabelSession } from '../labels/session.ts';
import '../labels/label.css';

/** A session for the preview, which saves nothing. */
function scratchSession(): LabelSession {
  const nowhere = createClient(async () => ({ ok: true, value: null }));
  const session = new LabelSession(nowhere, { study: '', rater: '' });
  session.store.setState({ editing: true });
  return session;
}

/** The answers under which the question at this position is asked. */
function answersLeadingTo(questions: Question[], index: number): Answer[] {
  const when = questions[index]?.when;
  const parentAt = questions.slice(0, index).findIndex(({ id }) => id === when?.question);
  const parent = questions[parentAt];
  if (!when || !parent) return [];
  const value = parent.type === 'multiple' ? [when.option] : when.option;
  const step = parent.scope === 'step' ? 1 : undefined;
  return [...answersLeadingTo(questions, parentAt), { question: parent.id, step, value }];
}

interface RubricPreviewProps {
  questions: Question[];
  /** The position of the question that is being edited. */
  open: number | null;
}

/** The questions as the Label screen shows them, to try out. */
export function RubricPreview({ questions, open }: RubricPreviewProps) {
  const [session] = useState(scratchSession);
  const [definitions, setDefinitions] = useState(true);
  useStore(session.store);
  const edited = questions[open ?? 0];
  const show = useEffectEvent((_edited: string) => {
    const content = { ...EMPTY_LABEL, answers: answersLeadingTo(questions, open ?? 0) };
    session.store.setState({ content, question: edited?.id ?? null });
  });
  const identity = JSON.stringify([edited?.id, edited?.type, edited?.when]);
  useEffect(() => show(identity), [identity]);

  const answering = new Answering(session, questions);
  const { asked } = answering;
  const granted = grantKeys(questions);
  return (
    <aside
      className="label-panel rubric-preview"
      aria-label="Preview"
      data-definitions={definitions}
    >
      <header className="row">
        <h2 className="spacer">What raters see</h2>
        <label className="row muted">
          <input
            type="checkbox"
            checked={definitions}
            onChange={() => setDefinitions(!definitions)}
          />
          Definitions
        </label>
      </header>
      <div className="questions">
        {questions.map((question, index) => (
          <QuestionBlock
            // biome-ignore lint/suspicious/noArrayIndexKey: a draft may repeat an id
            key={index}
            {...{ question, answering, granted }}
            columns={[]}
            editing
            isAsked={asked.includes(question)}
            isFirst={index === 0}
          />
        ))}
      </div>
    </aside>
  );
}
