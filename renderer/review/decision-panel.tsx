import { type CSSProperties, Fragment, useMemo } from 'react';
import { useStore } from 'zustand';
import type { ReviewItem, Visibility } from '../../core/contract/review.ts';
import type { Question } from '../../core/model/rubric.ts';
import { Answering } from '../labels/answering.ts';
import { DefinitionsButton, useDefinitions } from '../labels/definitions.tsx';
import { type AnswerColumn, judgeColumns } from '../labels/judge-cell.tsx';
import { grantKeys, keyCap } from '../labels/keys.ts';
import { OwnEvidence } from '../labels/own-evidence.tsx';
import { QuestionBlock } from '../labels/question-block.tsx';
import { Rationales } from '../transcript/rationales.tsx';
import { Pill } from '../ui/pill.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { CaseNotices } from './case-notices.tsx';
import { DecisionActions } from './decision-actions.tsx';
import { decisionKeys, keyOfColumn, letterOf, splitSteps } from './decision-keys.ts';
import { HistoryButton } from './history.tsx';
import { hasRemark, Remarks } from './remarks.tsx';
import { RevealSwitch } from './reveal-switch.tsx';
import type { ReviewSession } from './review-session.ts';
import { toggleReveal, useReview } from './review-store.ts';
import { VoteCell } from './vote-cell.tsx';

interface DecisionPanelProps {
  session: ReviewSession;
  item: ReviewItem;
  rater: string;
  onStep: (step: number) => void;
}

function SplitSteps({ steps, onStep }: { steps: number[]; onStep: (step: number) => void }) {
  if (steps.length === 0) return null;
  return (
    <p className="split-steps muted">
      Raters differ on {steps.length === 1 ? 'step' : 'steps'}
      {steps.map((step) => (
        <button key={step} type="button" className="link" onClick={() => onStep(step)}>
          {step}
        </button>
      ))}
      <kbd aria-hidden>{keyCap('Shift+j')}</kbd>
    </p>
  );
}

export function DecisionPanel({ session, item, rater, onStep }: DecisionPanelProps) {
  const { questions } = item;
  const { editing } = useStore(session.store);
  const visibility = useReview((state) => state.visibility);
  const definitions = useDefinitions((state) => state.shown);
  const answering = useMemo(() => new Answering(session, questions), [session, questions]);
  const granted = useMemo(() => grantKeys(questions), [questions]);
  useKeys(decisionKeys(session, answering, granted, item));

  const judges = judgeColumns(item);
  const columns: AnswerColumn[] = [
    ...item.columns.map(({ id, name, answers }) => ({
      ...{ id, name },
      answers: answers.map((answer) => ({ ...answer, status: 'answered' as const })),
    })),
    ...judges,
  ];
  const { asked } = answering;
  const isSplit = (question: Question) =>
    item.tallies.some(
      (tally) =>
        tally.question === question.id &&
        tally.step === answering.stepOf(question) &&
        tally.voters > 1 &&
        tally.doubt > 0,
    );
  const toggle = (part: keyof Visibility) => () => {
    if (session.store.getState().busy) return;
    toggleReveal(part);
    void session.move('here');
  };

  return (
    <aside
      className="side-panel label-panel decision-panel"
      aria-label="Your decision"
      data-definitions={definitions}
      style={{ '--judges': columns.length } as CSSProperties}
    >
      <div className="panel-tools">
        <RevealSwitch part="anonymous" onToggle={toggle('anonymous')} />
        <RevealSwitch part="judges" onToggle={toggle('judges')} />
        <HistoryButton item={item.id} {...{ rater, visibility }} />
      </div>
      <div className="panel-body">
        <CaseNotices item={item} question={questions[0]} onKeep={(side) => session.keep(side)} />
        <header className="form-row">
          <DefinitionsButton />
          {item.columns.map((column) => (
            <button
              key={column.id}
              type="button"
              className="column-name"
              title={`Take the answers of ${column.name}`}
              onClick={() => session.take(column)}
            >
              <kbd>{keyCap(keyOfColumn(item, column) ?? letterOf(item, column))}</kbd>
              <span className="truncate">{column.name}</span>
            </button>
          ))}
          {judges.map(({ name }) => (
            <span className="judge-name" key={name} title={name}>
              {name}
            </span>
          ))}
        </header>
        <div className="questions">
          {questions.map((question, index) => (
            <Fragment key={question.id}>
              <SplitSteps steps={splitSteps(item, question.id)} onStep={onStep} />
              <QuestionBlock
                {...{ question, answering, granted, columns, editing }}
                Cell={VoteCell}
                remark={isSplit(question) && <Pill tone="warning">split</Pill>}
                isAsked={asked.includes(question)}
                isFirst={index === 0}
              />
              {index === 0 && (
                <Remarks
                  {...{ questions }}
                  columns={item.columns.filter((column) => hasRemark(column, questions))}
                  {...{ question, onStep }}
                />
              )}
            </Fragment>
          ))}
        </div>
        <Rationales verdicts={item.verdicts ?? []} onStep={onStep} />
        <OwnEvidence {...{ session, answering, onStep }} />
      </div>
      <DecisionActions {...{ session, answering, item }} />
    </aside>
  );
}
