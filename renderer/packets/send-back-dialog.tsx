import { useMutation, useQuery } from '@tanstack/react-query';
import type { PacketStatus } from '../../core/contract/packets.ts';
import { counted } from '../../core/util/plural.ts';
import { showDialog, useApp, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { ExchangeSection } from '../exchange/exchange-section.tsx';
import { flushDrafts } from '../labels/sessions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { saveReturnFile } from './actions.ts';

const close = () => showDialog(null);

function WorkSummary({ status: { turns, labelled, unsent, drafts } }: { status: PacketStatus }) {
  return (
    <>
      <p>
        <strong>
          You have labelled {labelled.toLocaleString('en')} of {counted(turns, 'trajectory')}.
        </strong>{' '}
        {labelled > 0 &&
          (unsent > 0
            ? 'Some of that is not in a return file yet.'
            : 'Nothing is new since your last return file.')}
      </p>
      {drafts > 0 && (
        <Banner tone="warning">
          {counted(drafts, 'draft')} will stay here. A label goes back only once you submit it.
        </Banner>
      )}
    </>
  );
}

export function SendBackDialog() {
  const { path: study, packetFor } = useStudy();
  const isPreview = useApp((state) => state.previewOf !== null);
  const status = useQuery({
    queryKey: ['packet.status', 'once drafts are saved', study],
    queryFn: () => flushDrafts().then(() => call('packet.status', { study })),
  });
  const saving = useMutation({ mutationFn: () => saveReturnFile(study, packetFor ?? '') });
  const error = saving.error ?? status.error;
  const isSaved = saving.data === true;

  return (
    <Dialog title="Send back" onClose={close} onSubmit={isSaved ? close : saving.mutate}>
      {isSaved ? (
        <Banner tone="good">
          <strong>The return file is saved.</strong> Now send it to the study’s lead, by mail or
          however you like. You can carry on labeling here.
        </Banner>
      ) : (
        <>
          {status.data && <WorkSummary status={status.data} />}
          <p className="muted">
            A return file is small, and holds all of your labels so far. You can send one as often
            as you like: nothing is counted twice.
          </p>
          {isPreview ? <Banner>A preview cannot be sent back.</Banner> : <ExchangeSection />}
        </>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
      <footer>
        <Button look="primary" type="submit" disabled={isPreview} data-autofocus>
          {isSaved ? 'Done' : 'Save a return file…'}
        </Button>
      </footer>
    </Dialog>
  );
}
