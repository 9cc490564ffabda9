import { Flag } from 'lucide-react';
import type { MouseEventHandler } from 'react';
import { useStore } from 'zustand';
import { describeValue } from '../../core/answers.ts';
import type { ItemView } from '../../core/contract/library.ts';
import { describeExposures } from '../../core/label.ts';
import type { Question } from '../../core/rubric.ts';
import { Button } from '../ui/button.tsx';
import type { Answering } from './answering.ts';
import { SaveFailure } from './save-state.tsx';
import type { LabelSession } from './session.ts';
import { proceed, toggleFlag } from './use-label-keys.ts';

/** Says how the label will count, so that a rater is never surprised by a report. */
function standingNote({ own, verdicts }: ItemView, editing: boolean, first?: Question): string {
  const blind = own.blindAnswers?.find((answer) => answer.question === first?.id);
  if (own.state === 'conflict') return 'Two of your labels disagree here. Submitting settles it.';
  const isLabelled = own.state === 'labelled' && own.askAgain.length === 0;
  if (isLabelled && own.blindAnswers) {
    const said = first && blind ? ` (${describeValue(first, blind.value)})` : '';
    return `Your blind label${said} is kept, and is the one that reports count.`;
  }
  if (isLabelled && own.isBlind && verdicts?.length) {
    return 'Your blind label is saved. A revision is kept beside it.';
  }
  if (isLabelled) return editing ? 'You are revising a saved label.' : 'Your label is saved.';
  if (own.shown.length > 0)
    return `Not blind: you have been shown ${describeExposures(own.shown)}.`;
  return own.state === 'skipped' ? 'You skipped this one earlier.' : '';
}

/** The second half of a double click would land on the next trajectory, or pass over the reveal. */
export function firstClick(action: () => unknown): MouseEventHandler {
  return (event) => event.detail <= 1 && action();
}

interface LabelActionsProps {
  session: LabelSession;
  answering: Answering;
  item: ItemView;
}

export function LabelActions({ session, answering, item }: LabelActionsProps) {
  const { editing, content, seat } = useStore(session.store);
  const note = seat?.practice ? '' : standingNote(item, editing, answering.asked[0]);
  const isRevision = editing && item.own.state === 'labelled' && item.own.askAgain.length === 0;
  return (
    <footer>
      <SaveFailure session={session} />
      {note && <p className="muted">{note}</p>}
      <div className="row">
        {!editing && (
          <Button shortcut="V" onClick={() => session.revise()}>
            Revise
          </Button>
        )}
        {isRevision && <Button onClick={() => session.discard()}>Cancel</Button>}
        {editing && !isRevision && (
          <Button shortcut="L" onClick={firstClick(() => session.skip())}>
            Skip
          </Button>
        )}
        <Button
          shortcut="F"
          aria-pressed={content.flagged}
          onClick={() => toggleFlag(session, answering)}
        >
          {content.flagged && <Flag fill="currentColor" />}
          {content.flagged ? 'Flagged' : 'Flag'}
        </Button>
        <span className="spacer" />
        <Button
          look="primary"
          shortcut="Enter"
          onClick={firstClick(() => proceed(session, answering))}
        >
          {editing ? 'Submit' : 'Next'}
        </Button>
      </div>
    </footer>
  );
}
