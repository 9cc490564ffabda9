import { useState } from 'react';
import type { MadeQueue } from '../../core/contract/library.ts';
import { counted } from '../../core/plural.ts';
import { attempt, notify, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { toggleValue, useLibrary } from '../library/library-store.ts';
import { changeStudy } from '../plan/change-study.ts';
import { Button } from '../ui/button.tsx';
import { RemovalDialog } from '../ui/removal-dialog.tsx';

function describe({ size, reason, hasLabels }: MadeQueue): string {
  const chosen = reason === 'random' ? 'drawn at random' : 'hand-picked';
  return `${counted(size, 'trajectory')}, ${chosen}${hasLabels ? ' · It has labels, so it stays' : ''}`;
}

function stopFilteringBy(queue: string): void {
  for (const [field, values] of Object.entries(useLibrary.getState().filter.where)) {
    if (values.includes(queue)) toggleValue(field, queue);
  }
}

export function QueuesSection() {
  const { path: study } = useStudy();
  const { data: queues = [] } = useCall('library.queues', { study });
  const [doomed, setDoomed] = useState<MadeQueue | null>(null);

  async function remove({ id, name }: MadeQueue): Promise<void> {
    setDoomed(null);
    await changeStudy(() => call('library.removeQueue', { study, queue: id }));
    stopFilteringBy(id);
    notify(`Removed the queue “${name}”.`);
  }

  if (queues.length === 0) return null;
  return (
    <section className="field" aria-label="Queues made in the Library">
      <span>Queues made in the Library</span>
      <ul className="tally">
        {queues.map((queue) => (
          <li className="row" key={queue.id}>
            <p className="spacer truncate" title={queue.name}>
              <bdi>{queue.name}</bdi>
              <small className="truncate">{describe(queue)}</small>
            </p>
            {!queue.hasLabels && <Button onClick={() => setDoomed(queue)}>Remove…</Button>}
          </li>
        ))}
      </ul>
      {doomed && (
        <RemovalDialog
          title="Remove this queue?"
          onClose={() => setDoomed(null)}
          onRemove={() => attempt(() => remove(doomed))}
        >
          <p>
            Nothing has been labelled in “{doomed.name}”. Its trajectories stay in the study, and so
            do any drafts.
          </p>
        </RemovalDialog>
      )}
    </section>
  );
}
