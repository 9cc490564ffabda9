import { useMutation } from '@tanstack/react-query';
import { type MouseEvent, useState } from 'react';
import type { GoldView } from '../../core/contract/sampling.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { searchLibrary } from '../library/library-store.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Pill } from '../ui/pill.tsx';
import { changeStudy } from './change-study.ts';

interface GoldRowProps {
  gold: GoldView;
  onExplain: (note: string) => void;
  onRemove: () => void;
}

/**
 * Ignores the second click of a double click. It would land on the next row, and removal has no
 * undo.
 */
const onFirstClick = (act: () => void) => (event: MouseEvent) => event.detail <= 1 && act();

function GoldRow({
  gold: { id, use, title, answer, isOutdated, note },
  onExplain,
  onRemove,
}: GoldRowProps) {
  return (
    <li className="field">
      <div className="row">
        <Pill>{use === 'practice' ? 'Practice' : 'Hidden check'}</Pill>
        <button
          type="button"
          className="link truncate spacer"
          title="Read it in the Library"
          onClick={() => searchLibrary(id, 0)}
        >
          {title}
        </button>
        {isOutdated && <Pill tone="warning">Needs a new answer</Pill>}
        {answer !== null && <strong>{answer}</strong>}
        <Button look="quiet" onClick={onFirstClick(onRemove)}>
          Remove
        </Button>
      </div>
      {use === 'practice' && (
        <textarea
          dir="auto"
          rows={2}
          aria-label="Explanation"
          placeholder="Why this is the answer. Raters read it after they have tried."
          defaultValue={note}
          onChange={({ target }) => onExplain(target.value)}
        />
      )}
    </li>
  );
}

export function GoldDialog({ rater, onClose }: { rater: string; onClose: () => void }) {
  const { path: study, mode } = useStudy();
  const [reveal, setReveal] = useState(false);
  const [isClearing, setClearing] = useState(false);
  const { data, error } = useCall('gold.list', { study, rater, reveal }, { keepPrevious: true });
  const explaining = useMutation({
    mutationFn: (edit: { item: string; note: string }) => call('gold.explain', { study, ...edit }),
    // Saves run one at a time, so that the last keystroke is the one that stays.
    scope: { id: 'gold' },
  });
  const removing = useMutation({
    mutationFn: (item?: string) => changeStudy(() => call('gold.remove', { study, item })),
    onSuccess: (_, item) => item === undefined && onClose(),
  });
  const problem = error ?? explaining.error ?? removing.error;
  return (
    <Dialog wide title="Gold items" onClose={onClose} onSubmit={onClose}>
      {problem && <Banner tone="danger">{problem.message}</Banner>}
      {data && data.withheld > 0 && (
        <Banner
          action={mode !== 'blind' && <Button onClick={() => setReveal(true)}>Show them</Button>}
        >
          {counted(data.withheld, 'item')} withheld
          {mode === 'blind'
            ? ', because this study is blind. Its mode can be changed under Overview.'
            : ', which you have not labelled under the present rubric. Once you have seen an answer, your label there is not blind.'}
        </Banner>
      )}
      <ul className="tally gold-list">
        {data?.items.map((gold) => (
          <GoldRow
            key={gold.id}
            gold={gold}
            onExplain={(note) => explaining.mutate({ item: gold.id, note })}
            onRemove={() => removing.mutate(gold.id)}
          />
        ))}
      </ul>
      <footer>
        <Button
          onClick={onFirstClick(() =>
            isClearing ? removing.mutate(undefined) : setClearing(true),
          )}
        >
          {isClearing ? 'Yes, remove all gold and its accuracy figures' : 'Remove all…'}
        </Button>
        <Button look="primary" type="submit" data-autofocus>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}
