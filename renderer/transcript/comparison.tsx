import { ArrowLeft } from 'lucide-react';
import { useState } from 'react';
import type { OtherAttempt } from '../../core/contract/attempts.ts';
import type { ItemView } from '../../core/contract/library.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Button } from '../ui/button.tsx';
import { LoadFailure } from '../ui/empty-state.tsx';
import { useKeys } from '../ui/use-keys.ts';
import type { SourceAccess } from './context-dialog.tsx';
import { SideBySide } from './side-by-side.tsx';

function describe({ run, trial, stepCount }: Omit<OtherAttempt, 'id'>): string {
  return [run, trial && `trial ${trial}`, counted(stepCount, 'step')].filter(Boolean).join(' · ');
}

interface ComparisonProps extends SourceAccess {
  item: ItemView;
  attempts: OtherAttempt[];
  onClose: () => void;
}

/** A trajectory beside another attempt at its task. */
export function Comparison({ item, attempts, rater, reveal, onClose }: ComparisonProps) {
  const [chosen, setChosen] = useState(0);
  const params = { study: useStudy().path, rater, item: attempts[chosen]?.id ?? '', reveal };
  const { data: other, error, refetch } = useCall('library.item', params, { keepPrevious: true });
  const moveBy = (step: number) => setChosen((chosen + step + attempts.length) % attempts.length);
  useKeys({
    Escape: onClose,
    b: onClose,
    ArrowLeft: () => moveBy(-1),
    ArrowRight: () => moveBy(1),
  });
  if (!other)
    return <main>{error && <LoadFailure message={error.message} retry={refetch} />}</main>;

  const { trajectory } = item;
  const actions = (
    <>
      <Button shortcut="Esc" onClick={onClose}>
        <ArrowLeft /> Back
      </Button>
      <strong className="truncate">{trajectory.task}</strong>
    </>
  );
  const titles = (
    <>
      <span className="truncate">
        {describe({ ...trajectory, stepCount: trajectory.steps.length })}
      </span>
      <select
        aria-label="Compare with"
        value={chosen}
        onChange={(event) => {
          // A focused list would take J and K as a search among its options.
          event.target.blur();
          setChosen(Number(event.target.value));
        }}
      >
        {attempts.map((attempt, index) => (
          <option key={attempt.id} value={index}>
            {describe(attempt)}
          </option>
        ))}
      </select>
    </>
  );
  return <SideBySide key={other.id} left={item} right={other} actions={actions} titles={titles} />;
}
