import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { describeReassigned } from '../../core/sampling/describe.ts';
import { notify, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { changeStudy } from './change-study.ts';
import { NamesField } from './names-field.tsx';

export function ReassignDialog({ from, onClose }: { from: string; onClose: () => void }) {
  const { path: study } = useStudy();
  const [to, setTo] = useState<string[]>([]);
  const moving = useMutation({
    mutationFn: () =>
      changeStudy(() => call('plan.reassign', { study, from, to: to.length > 0 ? to : undefined })),
    onSuccess(reassigned) {
      onClose();
      notify(describeReassigned(from, reassigned));
    },
  });
  return (
    <Dialog title={`Reassign the work of ${from}`} onClose={onClose} onSubmit={moving.mutate}>
      <p>
        Their labels stay. What they have not labelled goes to raters who do not have it already.
      </p>
      <NamesField
        name="Give it to"
        hint="Leave this empty to share it among the others, or name who takes it. A newcomer starts with the plan’s practice."
        onChange={setTo}
      />
      <p className="muted">
        With packets, merge the last labels of <bdi>{from}</bdi> first. Afterwards, send updated
        packets to those who take over.
      </p>
      {moving.error && <Banner tone="danger">{moving.error.message}</Banner>}
      <footer>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" type="submit" disabled={moving.isPending}>
          Reassign
        </Button>
      </footer>
    </Dialog>
  );
}
