import { Flag } from 'lucide-react';
import { describeValue, findAnswer } from '../../core/answers.ts';
import type { LabelColumn } from '../../core/contract/review.ts';
import type { Question } from '../../core/rubric.ts';
import { useStudy } from '../app/store.ts';
import { EvidenceList } from '../label/evidence-list.tsx';
import { VisibleText } from '../transcript/visible-text.tsx';

interface RemarksProps {
  columns: LabelColumn[];
  /** The question whose answer heads each column. */
  question: Question | undefined;
  onStep: (step: number) => void;
}

function Remark({
  column,
  question,
  onStep,
}: Omit<RemarksProps, 'columns'> & { column: LabelColumn }) {
  const { questions } = useStudy().rubric;
  const { name, role, answers, revisions, evidence, note, flagged, isBlind } = column;
  const said = question && findAnswer(answers, question);
  const revised = question && findAnswer(revisions, question);
  const texts = answers.flatMap(({ question: id, step, value }) => {
    const asked = questions.find((each) => each.id === id && each.type === 'text');
    return asked && value ? `${asked.title}${step ? `, step ${step}` : ''}: ${value}` : [];
  });
  const standing = [
    role === 'adjudication' ? 'Decision' : !isBlind && 'Not blind',
    column.inConflict && 'In conflict',
    revised && `Later changed to ${describeValue(question, revised.value)}`,
  ].filter(Boolean);
  return (
    <article className="remark" aria-label={name}>
      <h3 className="row">
        <span className="truncate" title={name}>
          {name}
        </span>
        {flagged && <Flag role="img" aria-label="Flagged" fill="currentColor" />}
      </h3>
      {said && <p className="said">{describeValue(question, said.value)}</p>}
      {standing.length > 0 && <p className="muted">{standing.join(' · ')}</p>}
      {[...texts, note].filter(Boolean).map((text) => (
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
