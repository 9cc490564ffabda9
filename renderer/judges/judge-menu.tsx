import { useState } from 'react';
import { judgeNameSchema } from '../../core/judges/common.ts';
import { describeDeletion } from '../../core/judges/deletion.ts';
import { messageOf } from '../../core/util/errors.ts';
import { attempt, notify, useStudy } from '../app/store.ts';
import { call, reread, useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { RemovalDialog } from '../ui/removal-dialog.tsx';
import { useBusy } from '../ui/use-busy.ts';
import type { JudgeEntry } from './judge-entries.ts';
import { setJudgeDraft, useJudgeDrafts, useJudgeEditor } from './judges-store.ts';

interface DialogProps {
  entry: JudgeEntry;
  onClose: () => void;
}

function RenameDialog({ entry: { name: judge, draft }, onClose }: DialogProps) {
  const { path: study } = useStudy();
  const drafts = useJudgeDrafts();
  const [typed, setTyped] = useState(judge);
  const [isBusy, run] = useBusy();
  const name = judgeNameSchema.safeParse(typed).data;
  const isUsable = name !== undefined && name !== judge && !drafts.has(name);

  async function rename() {
    if (!isUsable) return;
    await call('judge.rename', { study, judge, name });
    await reread('judge.list');
    setJudgeDraft(name, draft ?? null);
    setJudgeDraft(judge, null);
    useJudgeEditor.setState({ judge: name });
    onClose();
  }

  return (
    <Dialog title={`Rename ${judge}`} onClose={onClose} onSubmit={() => run(rename)}>
      <label className="field">
        <span>Name</span>
        <input data-autofocus value={typed} onChange={({ target }) => setTyped(target.value)} />
        <small>
          A name that no other judge has, without “@”. Scripts and files that use the old name are
          not changed.
        </small>
      </label>
      <footer>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" type="submit" disabled={!isUsable || isBusy}>
          Rename
        </Button>
      </footer>
    </Dialog>
  );
}

function DeleteDialog({ entry: { name: judge }, onClose }: DialogProps) {
  const { path: study } = useStudy();
  const [isBusy, run] = useBusy();
  const { data: deletion, error } = useCall(
    'judge.previewDeletion',
    { study, judge },
    { enabled: !isBusy },
  );

  async function remove() {
    await call('judge.delete', { study, judge });
    onClose();
    setJudgeDraft(judge, null);
    notify(`Deleted ${judge}.`);
  }

  return (
    <RemovalDialog
      title={`Delete ${judge}?`}
      verb="Delete"
      disabled={isBusy || deletion?.dependents.length !== 0}
      onClose={onClose}
      onRemove={() => run(remove)}
    >
      {error && <Banner tone="danger">{messageOf(error)}</Banner>}
      {deletion && describeDeletion(judge, deletion).map((text) => <p key={text}>{text}</p>)}
    </RemovalDialog>
  );
}

export function archiveJudge(study: string, judge: string, archived: boolean): Promise<void> {
  return attempt(async () => {
    await call('judge.archive', { study, judge, archived });
    // The list is sorted anew, and its first judge is the one shown when none has been chosen.
    useJudgeEditor.setState({ judge });
  });
}

/** What can be done to a saved or imported judge as a whole. */
export function JudgeMenu({ entry }: { entry: JudgeEntry }) {
  const { path: study } = useStudy();
  const [dialog, setDialog] = useState<'rename' | 'delete' | null>(null);
  const { name, isArchived } = entry;
  const actions = [
    { name: 'Rename this judge…', run: () => setDialog('rename') },
    {
      name: isArchived ? 'Unarchive this judge' : 'Archive this judge',
      run: () => archiveJudge(study, name, !isArchived),
    },
    { name: 'Delete this judge…', run: () => setDialog('delete') },
  ];
  useActions(actions);
  const close = () => setDialog(null);
  return (
    <>
      <MenuButton look="quiet" items={actions}>
        More
      </MenuButton>
      {dialog === 'rename' && <RenameDialog entry={entry} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog entry={entry} onClose={close} />}
    </>
  );
}
