import { type ComponentType, Fragment, type ReactNode, useEffect, useRef } from 'react';
import { describeValue, findAnswer, includesOption } from '../../core/model/answers.ts';
import { hasOptions, type Question } from '../../core/model/rubric.ts';
import { OptionExamples } from '../rubrics/option-examples.tsx';
import type { Answering } from './answering.ts';
import { AnswerCell, type AnswerColumn, type CellProps } from './judge-cell.tsx';
import { DIGITS, keyCap, type RubricKey } from './keys.ts';

/** A list with more options than this shows only the chosen ones until its question is current. */
const ALWAYS_OPEN = 2;

interface ChoiceProps {
  shortcut?: string;
  chosen: boolean;
  definition?: string;
  onChoose: () => void;
  children: ReactNode;
}

export function OptionButton({ shortcut, chosen, definition, onChoose, children }: ChoiceProps) {
  return (
    <button
      type="button"
      className="choice"
      aria-pressed={chosen}
      title={definition}
      onClick={onChoose}
    >
      {shortcut && <kbd aria-hidden>{keyCap(shortcut)}</kbd>}
      <span>
        {children}
        {definition && <small className="definition">{definition}</small>}
      </span>
    </button>
  );
}

interface QuestionBlockProps {
  question: Question;
  answering: Answering;
  granted: RubricKey[];
  columns: AnswerColumn[];
  /** Draws one column's answer in one row. */
  Cell?: ComponentType<CellProps>;
  /** Shown beside the title. */
  remark?: ReactNode;
  editing: boolean;
  /**
   * False for a question that raters are not asked, and that shows only because a judge answered
   * it.
   */
  isAsked: boolean;
  isFirst: boolean;
}

export function QuestionBlock(props: QuestionBlockProps) {
  const { question, answering, granted, columns, Cell = AnswerCell, isAsked, isFirst } = props;
  const editing = props.editing && isAsked;
  const step = answering.stepOf(question);
  const own = isAsked ? answering.valueOf(question) : undefined;
  const isCurrent = editing && answering.current === question;
  const judged = columns.map((column) => findAnswer(column.answers, question, step));
  const keyOf = (option?: string) =>
    granted.find((key) => key.question === question && key.option === option)?.key;

  const ownKey = keyOf();

  const block = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (isCurrent) block.current?.scrollIntoView({ block: 'nearest' });
  }, [isCurrent]);

  const cells = (place: CellProps['place'], option?: string) =>
    columns.map((column, index) => {
      const answer = judged[index];
      return (
        <span className="judge-cell" key={column.id ?? column.name} data-judge={column.name}>
          {answer && <Cell {...{ column, question, answer, own, place, isFirst, option }} />}
        </span>
      );
    });
  const row = (key: string, control: ReactNode, option?: string) => (
    <div className="form-row" key={key}>
      {control}
      {cells('answer', option)}
    </div>
  );

  const isOpen = isFirst || isCurrent || (editing && question.options.length <= ALWAYS_OPEN);
  const shown = question.options.filter(
    ({ id }) =>
      isOpen ||
      includesOption(own, id) ||
      judged.some((answer) => includesOption(answer?.value, id)),
  );
  const folded = question.options.length - shown.length;
  const isNone = Array.isArray(own) && own.length === 0;
  const offersRest = isCurrent || (editing && !hasOptions(question));
  if (!editing && own === undefined && judged.every((answer) => !answer)) return null;

  return (
    <fieldset
      className="question"
      aria-label={question.title}
      ref={block}
      disabled={!editing}
      data-current={isCurrent}
    >
      <header className="form-row">
        <span className="row" title={question.guidance}>
          <span className="eyebrow">
            {question.title}
            {step !== undefined && `, step ${step}`}
          </span>
          {editing && ownKey && <kbd aria-hidden>{keyCap(ownKey)}</kbd>}
          {props.remark}
        </span>
        {cells('heading')}
      </header>
      {question.guidance && <p className="definition">{question.guidance}</p>}

      {shown.map((option) => {
        const digit = isCurrent ? DIGITS[question.options.indexOf(option)] : undefined;
        const choice = (
          <OptionButton
            shortcut={editing ? (keyOf(option.id) ?? digit) : undefined}
            chosen={includesOption(own, option.id)}
            definition={option.definition}
            onChoose={() => answering.choose(question, option.id)}
          >
            {option.name}
          </OptionButton>
        );
        return (
          <Fragment key={option.id}>
            {row(option.id, choice, option.id)}
            <OptionExamples option={option} />
          </Fragment>
        );
      })}
      {question.type === 'step' &&
        row(
          'step',
          <OptionButton
            shortcut={editing ? 'm' : undefined}
            chosen={typeof own === 'number'}
            onChoose={() => answering.markStep(question)}
          >
            {typeof own === 'number'
              ? describeValue(question, own)
              : editing
                ? 'Mark the current step'
                : 'Not marked'}
          </OptionButton>,
        )}
      {question.type === 'text' &&
        row(
          'text',
          <textarea
            aria-label={question.title}
            value={typeof own === 'string' ? own : ''}
            onChange={(event) => answering.set(question, event.target.value || undefined)}
          />,
        )}

      {isFirst && (
        <div className="form-row">
          <OptionButton
            shortcut={editing ? 'x' : undefined}
            chosen={own === null}
            onChoose={() => answering.toggleUnsure(question)}
          >
            Cannot tell
          </OptionButton>
          {cells('cannot tell')}
        </div>
      )}
      <div className="lesser-choices">
        {editing && folded > 0 && (
          <button type="button" className="link" onClick={() => answering.goTo(question)}>
            {shown.length > 0 ? `${folded} more` : `Choose from ${folded}`}
          </button>
        )}
        {question.type === 'multiple' && (isCurrent || isNone) && (
          <OptionButton
            shortcut={isCurrent ? '=' : undefined}
            chosen={isNone}
            onChoose={() => answering.toggleNone(question)}
          >
            None
          </OptionButton>
        )}
        {!isFirst && (offersRest || own === null) && (
          <OptionButton
            shortcut={isCurrent ? '-' : undefined}
            chosen={own === null}
            onChoose={() => answering.toggleUnsure(question)}
          >
            Cannot tell
          </OptionButton>
        )}
      </div>
    </fieldset>
  );
}
