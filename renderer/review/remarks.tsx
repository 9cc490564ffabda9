import { Flag } from 'lucide-react';
import type { CSSProperties } from 'react';
import type { LabelColumn } from '../../core/contract/review.ts';
import { describeValue, findAnswer } from '../../core/model/answers.ts';
import type { Question } from '../../core/model/rubric.ts';
import { EvidenceList } from '../labels/evidence-list.tsx';
import { VisibleText } from '../transcript/visible-text.tsx';

interface RemarksProps {
  columns: LabelColumn[];
  questions: Question[];
  /** The question whose answer heads each column. */
  question: Question | undefined;
  onStep: (step: number) => void;
}

const ROLES = {
  adjudication: 'Decision',
  practice: 'Practice, so no vote',
  repeat: 'Hidden repeat, so no vote',
};

/** The answers in free text, then the note. */
function textsOf({ answers, note }: LabelColumn, questions: Question[]): string[] {
  const written = answers.flatMap(({ question: id, step, value }) => {
    const asked = questions.find((each) => each.id === id && each.type === 'text');
    return asked && value ? `${asked.title}${step ? `, step ${step}` : ''}: ${value}` : [];
  });
  return note === '' ? written : [...written, note];
}

/** Whether a label has anything to show besides its answers, such as a note, evidence or a flag. */
export function hasRemark(column: LabelColumn, questions: Question[]): boolean {
  const { evidence, revisions, flagged, isBlind, inConflict, role } = column;
  const isUsual = role === 'rating' && isBlind && !flagged && !inConflict;
  return !isUsual || evidence.length + revisions.length + textsOf(column, questions).length > 0;
}

function Remark({
  column,
  questions,
  question,
  onStep,
}: Omit<RemarksProps, 'columns'> & { column: LabelColumn }) {
  const { name, role, answers, revisions, evidence, flagged, isBlind } = column;
  const said = question && findAnswer(answers, question);
  const revised = question && findAnswer(revisions, question);
  const texts = textsOf(column, questions);
  const notes = [
    role === 'rating' ? !isBlind && 'Not blind' : ROLES[role],
    column.inConflict && 'In conflict',
    revised && `Later changed to ${describeValue(question, revised.value)}`,
  ].filter(Boolean);
  return (
    <article
      className="remark"
      aria-label={name}
      style={{ '--length': texts.join('').length } as CSSProperties}
    >
      <h3 className="row">
        <span className="truncate" title={name}>
          {name}
        </span>
        {flagged && <Flag role="img" aria-label="Flagged" fill="currentColor" />}
      </h3>
      {said && <p className="said">{describeValue(question, said.value)}</p>}
      {notes.length > 0 && <p className="muted">{notes.join(' · ')}</p>}
      {texts.map((text) => (
        <p key={text} dir="auto">
          <VisibleText text={text} />
        </p>
      ))}
      <EvidenceList evidence={evidence} onStep={onStep} />
    </article>
  );
}

/** Each person's note and evidence, side by side. */
export function Remarks({ columns, ...rest }: RemarksProps) {
  if (columns.length === 0) return null;
  return (
    <section className="remarks" aria-label="Notes and evidence">
      {columns.map((column) => (
        <Remark key={column.id} column={column} {...rest} />
      ))}
    </section>
  );
}
