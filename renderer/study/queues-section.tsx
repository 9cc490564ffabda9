import { useState } from 'react';
import type { MadeQueue } from '../../core/contract/library.ts';
import { counted } from '../../core/util/plural.ts';
import { attempt, notify, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { changeStudy, UNMERGED_LABELS } from '../sampling/change-study.ts';
import { Button } from '../ui/button.tsx';
import { RemovalDialog } from '../ui/removal-dialog.tsx';

function describe({ size, reason, keptBecause }: MadeQueue): string {
  const chosen = reason === 'random' ? 'drawn at random' : 'hand-picked';
  return `${counted(size, 'trajectory')}, ${chosen}${keptBecause ? ` · It stays, since ${keptBecause}` : ''}`;
}

export function QueuesSection() {
  const { path: study } = useStudy();
  const { data: queues = [] } = useCall('library.queues', { study });
  const [doomed, setDoomed] = useState<MadeQueue | null>(null);

  async function remove({ id, name }: MadeQueue): Promise<void> {
    setDoomed(null);
    await changeStudy(() => call('library.removeQueue', { study, queue: id }));
    notify(`Removed the queue “${name}”.`);
  }

  if (queues.length === 0) return null;
  return (
    <section className="field" aria-label="Queues outside any plan">
      <span>Queues outside any plan</span>
      <ul className="tally">
        {queues.map((queue) => (
          <li className="row" key={queue.id}>
            <p className="spacer truncate" title={queue.name}>
              <bdi>{queue.name}</bdi>
              <small className="truncate" title={describe(queue)}>
                {describe(queue)}
              </small>
            </p>
            {!queue.keptBecause && <Button onClick={() => setDoomed(queue)}>Remove…</Button>}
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
            No label in this study came from “{doomed.name}”. Its trajectories stay, and so do any
            drafts.
          </p>
          <p className="muted">{UNMERGED_LABELS}</p>
        </RemovalDialog>
      )}
    </section>
  );
}
