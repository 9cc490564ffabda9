import { Check } from 'lucide-react';
import type { ItemView } from '../../core/contract/library.ts';
import { describeValue } from '../../core/model/answers.ts';
import type { Answer } from '../../core/model/label.ts';
import type { Question } from '../../core/model/rubric.ts';
import { type SettledAnswer, settleAnswers } from '../../core/model/verdict.ts';
import { Pill } from '../ui/pill.tsx';
import { describeNumber } from './verdict-number.ts';

/** Someone else's answers, beside the form. */
export interface AnswerColumn {
  name: string;
  /** Set only for a person's label, not for a judge's verdict. */
  id?: string;
  /** Empty while withheld. */
  answers: SettledAnswer[];
}

export function judgeColumns({ judges, verdicts }: ItemView): AnswerColumn[] {
  return judges.map((name) => {
    const runs = (verdicts ?? []).filter(({ judge }) => judge === name);
    return { name, answers: settleAnswers(runs.flatMap(({ answers }) => answers)) };
  });
}

export const JUDGE_FAULTS = { answered: null, failed: 'failed', conflict: 'runs differ' };

export interface CellProps {
  column: AnswerColumn;
  question: Question;
  answer: SettledAnswer;
  /** The rater's own answer, if they have given one. */
  own: Answer['value'] | undefined;
  place: 'heading' | 'answer' | 'cannot tell';
  /** Only the first question has a row for "cannot tell". */
  isFirst: boolean;
  /** The row's option. A question with no options has one row, for the whole answer. */
  option?: string;
}

/** What one judge said about one row of the form, marked with ≠ where the rater differs. */
export function AnswerCell({ column, question, answer, own, place, option }: CellProps) {
  const { value } = answer;
  const fault = JUDGE_FAULTS[answer.status];
  if (place === 'heading') return fault && <Pill tone="danger">{fault}</Pill>;
  if (place !== 'answer' || value === null) return null;
  const answered = own !== undefined && own !== null;
  const said = `${column.name}: ${describeValue(question, value)}`;

  if (Array.isArray(value)) {
    const chose = option !== undefined && value.includes(option);
    const differs = answered && Array.isArray(own) && own.includes(option ?? '') !== chose;
    if (differs)
      return (
        <Pill tone="warning" title={said}>
          ≠ {chose ? 'yes' : 'no'}
        </Pill>
      );
    return (
      chose && (
        <Pill tone="judge" title={said}>
          <Check aria-label={said} />
        </Pill>
      )
    );
  }

  if (option !== undefined && option !== value) return null;
  const differs = answered && own !== value && question.type !== 'text';
  const positive = describeValue(question, question.positive ?? '').toLowerCase();
  const measure = describeNumber(answer, positive);
  const isShort = question.type === 'binary' || option === undefined;
  return (
    <Pill
      tone={differs ? 'warning' : 'judge'}
      title={measure ? `${said}. ${measure.sentence}` : said}
    >
      {differs && '≠ '}
      {isShort ? describeValue(question, value).toLowerCase() : <Check aria-label={said} />}
      {measure && ` · ${measure.number}`}
    </Pill>
  );
}
