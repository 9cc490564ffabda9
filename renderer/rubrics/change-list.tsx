import { diffWordsWithSpace } from 'diff';
import type { ReactNode } from 'react';
import type { QuestionChange, RubricChanges } from '../../core/contract/rubrics.ts';
import type { Edit } from '../../core/rubrics/changes.ts';
import { isTouched } from '../../core/rubrics/compare.ts';
import { Pill } from '../ui/pill.tsx';

/**
 * Shows the old and new text separately, since a rewritten sentence is unreadable as an inline
 * diff.
 */
function Sides({ was, is }: Edit) {
  const side = (text: string, other: string, Mark: 'del' | 'ins', name: string) =>
    text !== '' && (
      <div className="row">
        {other !== '' && <small className="muted">{name}</small>}
        <p className="own-lines" dir="auto">
          {diffWordsWithSpace(other, text).map(({ added, removed, value }, index) =>
            // biome-ignore lint/suspicious/noArrayIndexKey: the words of one comparison never move
            added ? <Mark key={index}>{value}</Mark> : !removed && value,
          )}
        </p>
      </div>
    );
  return (
    <dd>
      {side(was, is, 'del', 'Was')}
      {side(is, was, 'ins', 'Now')}
    </dd>
  );
}

function Edits({ edits }: { edits: Edit[] }) {
  return (
    <dl className="rubric-edits">
      {edits.map((edit) => (
        <div key={edit.what + edit.was + edit.is}>
          <dt>{edit.what}</dt>
          <Sides {...edit} />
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
