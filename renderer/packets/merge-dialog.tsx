import { useMutation, useQuery } from '@tanstack/react-query';
import { describeNews, remarksOn } from '../../core/packets/describe.ts';
import { type MergeSummary, sumMergeCounts } from '../../core/packets/work.ts';
import { enterStudy } from '../app/actions.ts';
import { notify, showDialog, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { flushDrafts } from '../labels/sessions.ts';
import { updateList } from '../library/library-store.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { fileName } from '../ui/file-name.ts';
import './packets.css';

const close = () => showDialog(null);

function Files({ summary: { merged, rejected } }: { summary: MergeSummary }) {
  return (
    <>
      {merged.length > 0 && (
        <ul className="tally merge-list">
          {merged.map((each) => (
            <li key={each.file}>
              <bdi>
                <strong>{each.rater}</strong>
              </bdi>
              : {describeNews(each)}
              <small className="muted truncate" title={each.file}>
                {fileName(each.file)}
              </small>
              {remarksOn(each).map((remark) => (
                <Banner key={remark} tone="warning">
                  {remark}
                </Banner>
              ))}
            </li>
          ))}
        </ul>
      )}
      {rejected.map(({ file, reason }) => (
        <Banner key={file} tone="danger">
          <strong>“{fileName(file)}” is refused.</strong> {reason}
        </Banner>
      ))}
    </>
  );
}

export function MergeDialog({ files }: { files: string[] }) {
  const summary = useStudy();
  const { path: study, packetFor } = summary;
  const preview = useQuery({
    queryKey: ['merge-preview', study, files],
    queryFn: () => call('packet.merge', { study, files, dryRun: true }),
  });
  const merging = useMutation({
    async mutationFn() {
      await flushDrafts();
      const outcome = await call('packet.merge', { study, files });
      // A file may have changed since the preview, and its refusal must then be read.
      if (outcome.rejected.length === preview.data?.rejected.length) close();
      if (packetFor !== null) await enterStudy(summary);
      updateList();
      notify(`Merged ${describeNews(sumMergeCounts(outcome.merged))}.`);
      return outcome;
    },
  });
  const shown = merging.data ?? preview.data;
  const error = merging.error ?? preview.error;
  const canMerge = !merging.data && shown !== undefined && sumMergeCounts(shown.merged).events > 0;
  const isBusy = preview.isPending || merging.isPending;

  return (
    <Dialog
      title="Merge labels"
      onClose={close}
      onSubmit={() => isBusy || (canMerge ? merging.mutate() : close())}
    >
      {shown && <Files summary={shown} />}
      {error && <Banner tone="danger">{error.message}</Banner>}
      <p className="muted" role="status">
        {preview.isPending && 'Reading…'}
        {canMerge && 'Nothing has changed yet. Merging only adds, and never counts a label twice.'}
        {!canMerge && !isBusy && !merging.data && 'The study was not changed.'}
      </p>
      <footer>
        {canMerge && <Button onClick={close}>Cancel</Button>}
        <Button look="primary" type="submit" aria-disabled={isBusy} data-autofocus>
          {canMerge || preview.isPending ? 'Merge' : 'Done'}
        </Button>
      </footer>
    </Dialog>
  );
}
