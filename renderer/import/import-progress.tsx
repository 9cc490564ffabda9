import { type JobHandle, shareDone } from '../../core/jobs/job.ts';
import { attempt, showDialog } from '../app/store.ts';
import { useHoldChanges } from '../changes/topic-events.ts';
import { call, useCall } from '../client.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

/** `handle` is absent until the job has started. */
export function ImportProgress({ handle }: { handle?: JobHandle }) {
  const { data: jobs } = useCall('job.list', { study: handle?.study ?? '' }, { enabled: !!handle });
  // The screen behind would otherwise be read again after every commit.
  useHoldChanges();
  const job = jobs?.find(({ id }) => id === handle?.id);
  const cancel = () => handle && attempt(() => call('job.cancel', handle));
  const hide = () => handle && showDialog(null);
  return (
    <Dialog title="Importing" onClose={hide}>
      <progress aria-label="Import" value={(job && shareDone(job)) ?? 0} />
      {/* Focus rests here, so that a second Enter does not press Cancel. */}
      <p className="muted truncate" tabIndex={-1} data-autofocus>
        {job?.note ?? 'Starting…'}
      </p>
      <footer>
        <Button onClick={cancel}>Cancel the import</Button>
        <Button disabled={!handle} onClick={hide}>
          Continue in the background
        </Button>
      </footer>
    </Dialog>
  );
}
