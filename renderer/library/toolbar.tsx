import { ArrowLeft, Import, X } from 'lucide-react';
import { useRef } from 'react';
import { libraryFilterSchema } from '../../core/contract/library.ts';
import { command } from '../app/commands.ts';
import { useStudy } from '../app/store.ts';
import { Button } from '../ui/button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { setFilter, useLibrary } from './library-store.ts';
import { RevealButton } from './reveal-button.tsx';

const STANDINGS = {
  open: 'Not labelled by you',
  labelled: 'Labelled by you',
  skipped: 'Skipped by you',
  flagged: 'Flagged by you',
  conflict: 'Your labels conflict',
};

const IMPORTS = [
  { name: 'Files…', run: command('import-files') },
  { name: 'A folder…', run: command('import-folder') },
];

const clearSelection = () => useLibrary.setState({ selection: null, row: 0 });

function backToReport(): void {
  clearSelection();
  command('show-reports')();
}

export function Toolbar() {
  const { runs } = useStudy();
  const filter = useLibrary((state) => state.filter);
  const selection = useLibrary((state) => state.selection);
  const search = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => search.current?.select(), Escape: () => search.current?.blur() });

  return (
    <>
      {selection && (
        <div className="selection row">
          <Button onClick={backToReport}>
            <ArrowLeft /> Back to the report
          </Button>
          <strong className="truncate spacer">{selection.title}</strong>
          <Button look="quiet" onClick={clearSelection}>
            <X /> Show all
          </Button>
        </div>
      )}
      <search className="toolbar row">
        <input
          ref={search}
          type="search"
          aria-label="Search"
          placeholder="Search tasks and transcripts  /"
          value={filter.search ?? ''}
          onChange={(event) => setFilter({ search: event.target.value })}
          onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
        />
        {runs.length > 1 && (
          <select
            aria-label="Run"
            value={filter.run ?? ''}
            onChange={(event) => setFilter({ run: event.target.value || undefined })}
          >
            <option value="">All runs</option>
            {runs.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        )}
        <select
          aria-label="Your progress"
          value={filter.standing ?? ''}
          onChange={(event) =>
            setFilter({
              standing: libraryFilterSchema.shape.standing.parse(event.target.value || undefined),
            })
          }
        >
          <option value="">Labelled or not</option>
          {Object.entries(STANDINGS).map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <span className="spacer" />
        {!selection && <RevealButton />}
        <MenuButton items={IMPORTS}>
          <Import /> Import
        </MenuButton>
        <Button look="primary" onClick={command('show-label')}>
          Start labeling
        </Button>
      </search>
    </>
  );
}
