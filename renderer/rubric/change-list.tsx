import type { ReactNode } from 'react';
import type { QuestionChange, RubricChanges } from '../../core/contract/rubrics.ts';
import type { Edit } from '../../core/rubric-editing/changes.ts';
import { isTouched } from '../../core/rubric-editing/compare.ts';
import { ChangedWords } from '../judges/version-diff.tsx';
import { Pill } from '../ui/pill.tsx';

function Edits({ edits }: { edits: Edit[] }) {
  return (
    <dl className="rubric-edits">
      {edits.map(({ what, was, is }) => (
        <div key={what + was + is}>
          <dt>{what}</dt>
          <dd className="own-lines" dir="auto">
            <ChangedWords was={was} is={is} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface ChangeListProps {
  changes: RubricChanges;
  /** Which questions to list. */
  shows?: (question: QuestionChange) => boolean;
  /** What follows each question's edits. */
  children?: (question: QuestionChange) => ReactNode;
}

export function ChangeList({ changes, shows = isTouched, children }: ChangeListProps) {
  return (
    <div className="rubric-changes">
      {changes.edits.length > 0 && (
        <section>
          <Edits edits={changes.edits} />
        </section>
      )}
      {changes.questions.filter(shows).map((question) => (
        <section key={question.id} aria-label={question.title}>
          <header className="row">
            <h3 dir="auto">{question.title}</h3>
            {question.presence !== 'kept' && <Pill>{question.presence}</Pill>}
            {question.newMeaning && <Pill tone="warning">meaning changed</Pill>}
          </header>
          {question.edits.length > 0 && <Edits edits={question.edits} />}
          {children?.(question)}
        </section>
      ))}
    </div>
  );
}
