import { Bookmark, EyeOff, List, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { LibrarySettings, SavedView } from '../../core/contract/library.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { attempt, notify, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { DEFAULT_SETTINGS, openDialog, relist, useLibrary, withReveal } from './library-store.ts';
import { NameField } from './name-field.tsx';

const EVERYTHING: SavedView = { name: 'Everything', settings: DEFAULT_SETTINGS };
const SAVE = { name: 'Save this view…', run: () => openDialog('view') };

function useSettings(): LibrarySettings {
  return useLibrary(useShallow(({ query, sort, columns }) => ({ query, sort, columns })));
}

function restoreView(study: string, name: string): Promise<void> {
  useLibrary.setState({ replacedView: null });
  return attempt(async () => {
    await call('library.restoreView', { study, name });
    notify(`Brought back the view “${name}”.`);
  });
}

/** Every rater shares the views, so removing one or saving over it can be undone. */
async function saveView(
  study: string,
  name: string,
  settings: LibrarySettings | null,
  isTaken = true,
) {
  await call('library.saveView', { study, name, settings });
  useLibrary.setState({ replacedView: isTaken ? name : null });
  if (isTaken) {
    const undo = { name: 'Undo', run: () => restoreView(study, name) };
    notify(`${settings ? 'Replaced' : 'Removed'} the view “${name}”.`, undo);
  }
}

export function SavedViews({ rater }: { rater: string }) {
  const { path: study } = useStudy();
  const reveal = useLibrary((state) => state.reveal);
  const current = canonicalJson(useSettings());
  const saved =
    useCall('library.views', { study, rater, reveal }, { keepPrevious: true }).data ?? [];

  async function openWithheld(name: string): Promise<void> {
    const views = await call('library.views', { study, rater, reveal: true });
    relist({
      ...views.find((view) => view.name === name)?.settings,
      reveal: true,
    });
  }
  function open({ name, settings }: SavedView): void {
    if (settings) relist(settings);
    else withReveal(() => attempt(() => openWithheld(name)));
  }
  function remove({ name }: SavedView): void {
    void attempt(() => saveView(study, name, null));
  }

  const views = [EVERYTHING, ...saved];
  const replaced = useLibrary((state) => state.replacedView);
  useKeys({
    v: SAVE,
    'Mod+z':
      replaced === null
        ? undefined
        : { name: `Bring back view: ${replaced}`, run: () => restoreView(study, replaced) },
  });
  useActions(views.map((view) => ({ name: `Open view: ${view.name}`, run: () => open(view) })));
  useActions(saved.map((view) => ({ name: `Remove view: ${view.name}`, run: () => remove(view) })));
  return (
    <nav className="saved-views" aria-label="Views">
      <h2 className="eyebrow">Views</h2>
      {views.map((view) => (
        <div key={view === EVERYTHING ? '' : view.name} className="saved-view">
          <button
            type="button"
            className="side-row"
            title={view.name}
            aria-current={canonicalJson(view.settings) === current}
            onClick={() => open(view)}
          >
            {view === EVERYTHING ? <List /> : view.settings ? <Bookmark /> : <EyeOff />}
            <span className="truncate">{view.name}</span>
          </button>
          {view !== EVERYTHING && (
            <button type="button" aria-label={`Remove ${view.name}`} onClick={() => remove(view)}>
              <X />
            </button>
          )}
        </div>
      ))}
      <button type="button" className="side-row muted" onClick={SAVE.run}>
        <Plus /> {SAVE.name}
      </button>
    </nav>
  );
}

export function ViewDialog({ rater }: { rater: string }) {
  const { path: study } = useStudy();
  const settings = useSettings();
  const [typed, setTyped] = useState('');
  const name = typed.trim();
  const isTaken = useCall('library.views', { study, rater }).data?.some((v) => v.name === name);
  const save = () =>
    attempt(() => saveView(study, name, settings, isTaken === true).then(() => openDialog(null)));
  return (
    <Dialog title="Save this view" onClose={() => openDialog(null)} onSubmit={save}>
      <NameField label="Name" value={typed} onChange={setTyped}>
        The search, filters, order and columns are kept in the study, for every rater.
      </NameField>
      <footer>
        <Button look="primary" type="submit" disabled={name === ''}>
          {isTaken ? 'Replace' : 'Save'}
        </Button>
      </footer>
    </Dialog>
  );
}
