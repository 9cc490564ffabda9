import type { QueueView } from '../../core/contract/labels.ts';
import { counted } from '../../core/util/plural.ts';
import { command } from '../app/commands.ts';
import { useStudy } from '../app/store.ts';
import { NoTrajectories } from '../import/no-trajectories.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import type { LabelSession } from './session.ts';

export function QueueEnd({
  session,
  queueView: { queue, queues },
}: {
  session: LabelSession;
  queueView: QueueView;
}) {
  const isPacket = useStudy().packetFor !== null;
  if (queue.total === 0) return <NoTrajectories />;
  const others = queues
    .filter(({ id }) => id !== queue.id)
    .map(({ id, name }) => ({ name, run: () => void session.move({ queue: id }) }));
  const actions = (
    <>
      <Button shortcut="←" onClick={() => session.move('back')}>
        Go back
      </Button>
      {queue.skipped > 0 && (
        <Button onClick={() => session.move('skipped')}>Revisit skipped</Button>
      )}
      {others.length > 0 && <MenuButton items={others}>Another queue</MenuButton>}
      <Button look="primary" onClick={command(isPacket ? 'send-back' : 'show-reports')}>
        {isPacket ? 'Send back…' : 'See the reports'}
      </Button>
    </>
  );
  return (
    <EmptyState title="You have reached the end of the queue" actions={actions}>
      You labelled {queue.labelled.toLocaleString('en')} of {counted(queue.total, 'trajectory')}
      {queue.skipped > 0 && ` and skipped ${queue.skipped}`}.
    </EmptyState>
  );
}
