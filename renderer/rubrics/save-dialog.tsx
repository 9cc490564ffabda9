import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Proposal, QuestionChange } from '../../core/contract/rubrics.ts';
import { isTouched } from '../../core/rubrics/compare.ts';
import { describeCost, describeOutcome } from '../../core/rubrics/describe.ts';
import { counted } from '../../core/util/plural.ts';
import { reloadStudy } from '../app/actions.ts';
import { notify, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { flushDrafts } from '../labels/sessions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { ChangeList } from './change-list.tsx';

type Decision = 'same' | 'new';

interface MeaningChoiceProps {
  question: QuestionChange;
  decision: Decision | undefined;
  onDecide: (decision: Decision) => void;
}

function MeaningChoice({ question, decision, onDecide }: MeaningChoiceProps) {
  const { answers, choice, edits } = question;
  if (choice === 'none') return <p className="muted">{describeOutcome(question)}</p>;
  if (edits.length === 0) {
    return (
      <label className="row">
        <input
          type="checkbox"
          checked={decision === 'new'}
          onChange={({ target }) => onDecide(target.checked ? 'new' : 'same')}
        />
        The new guidelines change how this is answered, so ask it again
      </label>
    );
  }
  const soFar = answers > 0 ? `its ${counted(answers, 'answer')}` : 'its answers and verdicts';
  const caution = edits.some(({ what }) => what === 'Option added')
    ? ' No rater so far could choose the new option.'
    : '';
  return (
    <Choices
      legend="Could a rater now answer this differently?"
      choices={[
        {
          id: 'same',
          name: 'No, it means the same',
          description: `Keep counting ${soFar}.${caution}`,
        },
        {
          id: 'new',
          name: 'Yes, its meaning has changed',
          description: `Ask it again, and report ${soFar} apart.`,
        },
      ]}
      chosen={decision ?? (choice === 'offered' ? 'same' : undefined)}
      onChange={onDecide}
    />
  );
}

interface SaveDialogProps {
  title: string;
  proposal: Proposal;
  onSaved: () => void;
  onClose: () => void;
}

/**
 * Shows what would change and how much relabeling that causes, and asks which questions have a new
 * meaning.
 */
export function SaveDialog({ title, proposal: given, onSaved, onClose }: SaveDialogProps) {
  const { path: study } = useStudy();
  const [decisions, setDecisions] = useState(new Map<string, Decision>());
  const newMeanings = [...decisions].flatMap(([id, decision]) => (decision === 'new' ? id : []));
  const params = { study, proposal: 'rubric' in given ? { ...given, newMeanings } : given };
  const preview = useCall('rubric.preview', params, { keepPrevious: true });
  const saving = useMutation({
    async mutationFn() {
      await flushDrafts();
      const saved = await call('rubric.save', params);
      await reloadStudy();
      onSaved();
      notify(`Saved the rubric as version ${saved.version}.`);
    },
  });

  const revision = preview.data;
  const error = saving.error ?? preview.error;
  const undecided = revision?.questions.find(
    ({ id, choice }) => choice === 'needed' && !decisions.has(id),
  );
  const isReady =
    revision?.isChanged && !undecided && !preview.isPlaceholderData && !saving.isPending;
  const [cost, ...remarks] = revision ? describeCost(revision) : [];
  return (
    <Dialog title={title} wide onClose={onClose} onSubmit={() => isReady && saving.mutate()}>
      {!revision && !error && <p className="muted">Working out what would change…</p>}
      {revision && !revision.isChanged && <p>This is the study’s rubric already.</p>}
      {revision && (
        <ChangeList changes={revision} shows={(each) => isTouched(each) || each.choice !== 'none'}>
          {(question) => (
            <MeaningChoice
              question={question}
              decision={decisions.get(question.id)}
              onDecide={(decision) => setDecisions(new Map(decisions).set(question.id, decision))}
            />
          )}
        </ChangeList>
      )}
      <footer className="rubric-cost">
        <div className="spacer" role="status" aria-busy={preview.isPlaceholderData}>
          {error && <Banner tone="danger">{error.message}</Banner>}
          {undecided && (
            <p>Say whether a rater could now answer “{undecided.title}” differently.</p>
          )}
          {revision?.isChanged && !undecided && (
            <p>
              <strong>{cost}</strong> {remarks.join(' ')}
            </p>
          )}
        </div>
        <Button look="primary" type="submit" disabled={!isReady}>
          {revision?.isChanged ? `Save as version ${revision.version}` : 'Save'}
        </Button>
      </footer>
    </Dialog>
  );
}
