import { ArrowLeft, ArrowRight, Undo2 } from 'lucide-react';
import type { QueueView } from '../../core/contract/labels.ts';
import { Button } from '../ui/button.tsx';
import { Pill } from '../ui/pill.tsx';
import type { LabelSession } from './session.ts';
import { undoLabel } from './use-label-keys.ts';

export function QueueHeading({
  session,
  queueView,
}: {
  session: LabelSession;
  queueView: QueueView;
}) {
  const { queue, queues } = queueView;
  const moves = [
    { name: 'Back (←)', Icon: ArrowLeft, run: () => session.move('back') },
    { name: 'Forward (→)', Icon: ArrowRight, run: () => session.move('forward') },
    { name: 'Undo (Ctrl/⌘ Z)', Icon: Undo2, run: () => undoLabel(session) },
  ];
  return (
    <header className="queue-heading">
      {queues.length > 1 ? (
        <select
          aria-label="Queue"
          value={queue.id}
          data-passes-keys
          onChange={(event) => session.move({ queue: event.target.value })}
        >
          {queues.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      ) : (
        <h2 className="eyebrow">{queue.name}</h2>
      )}
      <p className="muted" data-testid="progress">
        <strong>{queue.labelled.toLocaleString('en')}</strong> of {queue.total.toLocaleString('en')}{' '}
        labelled
        {queue.skipped > 0 && `, ${queue.skipped} skipped`}
      </p>
      <progress aria-label="Progress" value={queue.labelled} max={queue.total} />
      <div className="queue-moves">
        {moves.map(({ name, Icon, run }) => (
          <Button key={name} look="quiet" aria-label={name} title={name} onClick={run}>
            <Icon />
          </Button>
        ))}
      </div>
      {queueView.handPicked && (
        <Pill title="You chose this trajectory, so it is no part of a random sample">
          Hand-picked
        </Pill>
      )}
    </header>
  );
}
