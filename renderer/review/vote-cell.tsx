import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeValue, includesOption } from '../../core/model/answers.ts';
import { type CellProps, JUDGE_FAULTS } from '../labels/judge-cell.tsx';
import { describeNumber } from '../labels/verdict-number.ts';

function markOf({ question, answer, place, option, isFirst }: CellProps): ReactNode {
  const { value, status } = answer;
  if (status !== 'answered') return place === 'heading' && JUDGE_FAULTS[status];
  if (value === null) return place === (isFirst ? 'cannot tell' : 'heading') && '?';
  if (Array.isArray(value) && value.length === 0) return place === 'heading' && 'none';
  if (place !== 'answer') return null;
  if (question.type === 'step') return value;
  if (option !== undefined && !includesOption(value, option)) return null;
  return describeNumber(answer, '')?.number ?? <Check />;
}

/**
 * A tick in the row of the option that a rater or judge chose. It is narrow, so that many columns
 * fit.
 */
export function VoteCell(props: CellProps) {
  const { column, question, answer } = props;
  const mark = markOf(props);
  if (!mark) return null;
  const { value, status } = answer;
  const positive = describeValue(question, question.positive ?? '').toLowerCase();
  const measure = describeNumber(answer, positive);
  const chance = measure ? `. ${measure.sentence}` : '';
  const said = `${column.name}: ${JUDGE_FAULTS[status] ?? describeValue(question, value)}${chance}`;
  const tone = column.id === undefined ? 'judge' : 'vote';
  return (
    <span
      className="pill"
      role="img"
      aria-label={said}
      title={said}
      data-tone={status === 'answered' ? tone : 'danger'}
    >
      {mark}
    </span>
  );
}
