import { useEffect } from 'react';
import { MODES } from '../../core/model/study.ts';
import { isEverything } from '../../core/query/query.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { reread } from '../client.ts';
import { NoTrajectories } from '../import/no-trajectories.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { ColumnPicker, FilterPicker, SortPicker } from './field-pickers.tsx';
import { DEFAULT_SETTINGS, relist, updateList, useLibrary } from './library-store.ts';
import { LibraryTable } from './library-table.tsx';
import { CLEAR_FILTERS, ListBar } from './list-bar.tsx';
import { Reader } from './reader.tsx';
import { ViewDialog } from './saved-views.tsx';
import { ExportPicker, QueueDialog, type SelectionProps, TagDialog } from './selection-dialogs.tsx';
import { Sidebar } from './sidebar.tsx';
import { Toolbar } from './toolbar.tsx';
import { usePruning } from './use-pruning.ts';
import { useReadingAhead } from './use-reading-ahead.ts';
import { useRows } from './use-rows.ts';
import './library.css';

const DIALOGS = {
  columns: ColumnPicker,
  sort: SortPicker,
  filter: FilterPicker,
  view: ViewDialog,
  tag: TagDialog,
  queue: QueueDialog,
  export: ExportPicker,
};

function NothingMatches() {
  const query = useLibrary((state) => state.query);
  const clear = <Button onClick={CLEAR_FILTERS.run}>{CLEAR_FILTERS.name}</Button>;
  return (
    <EmptyState title="Nothing matches" actions={!isEverything(query) && clear}>
      {query.search.trim() === '' ? (
        'No trajectory passes all of these filters.'
      ) : (
        <>
          Every word must be there, and is matched from its start. To look inside words, begin with
          a star: <code>*mail</code> finds <code>SendEmail</code>.
        </>
      )}
    </EmptyState>
  );
}

function ListFailure({ message }: { message: string }) {
  const actions = (
    <>
      <Button onClick={() => reread('library.list')}>Try again</Button>
      <Button onClick={() => relist(DEFAULT_SETTINGS)}>List everything</Button>
    </>
  );
  return (
    <EmptyState title="This list could not be loaded" actions={actions}>
      <span role="alert">{message}</span>
    </EmptyState>
  );
}

function Results({ rater, total, isOutdated }: SelectionProps & { isOutdated: boolean }) {
  const dialog = useLibrary((state) => state.dialog);
  const OpenDialog = dialog && DIALOGS[dialog];
  return (
    <>
      <ListBar {...{ rater, total, isOutdated }} />
      {total === 0 ? <NothingMatches /> : <LibraryTable rater={rater} total={total} />}
      {OpenDialog && <OpenDialog rater={rater} total={total} />}
    </>
  );
}

function Hints({ reading }: { reading: boolean }) {
  return reading ? (
    <span>
      <kbd>J</kbd> <kbd>K</kbd> step <kbd>←</kbd> <kbd>→</kbd> trajectory
    </span>
  ) : (
    <span>
      <kbd>J</kbd> <kbd>K</kbd> row <kbd>Enter</kbd> read <kbd>X</kbd> select <kbd>F</kbd> filter{' '}
      <kbd>S</kbd> sort <kbd>C</kbd> columns
    </span>
  );
}

export function LibraryScreen({ rater }: { rater: string }) {
  const { trajectories, looseItems, mode } = useStudy();
  const { total, error, isLoading, isOutdated } = useRows(rater, []);
  // Only a slow answer dims the last one. A delayed transition would repaint every row each time.
  const isSlow = useSettled(isLoading) && isLoading;
  const reading = useLibrary((state) => state.reading && state.row < (total ?? 0));
  // The next visit starts from the study as it is then.
  useEffect(() => updateList, []);
  const isPruned = usePruning(rater);
  useReadingAhead(total !== undefined);
  // The highlight stays on a list that has shrunk.
  useEffect(() => {
    if (total && !isLoading && isPruned)
      useLibrary.setState(({ row }) => ({ row: Math.min(row, total - 1) }));
  }, [total, isLoading, isPruned]);
  const all = trajectories + looseItems;
  const count = counted(all, looseItems > 0 ? 'item' : 'trajectory');

  return (
    <>
      {reading && total ? (
        // Until then its row may hold another trajectory, which the rater would be shown.
        isPruned ? (
          <Reader rater={rater} total={total} />
        ) : (
          <main />
        )
      ) : (
        <main className="library">
          {all === 0 ? (
            <NoTrajectories />
          ) : (
            <>
              <Sidebar rater={rater} />
              <div
                className="library-results"
                aria-busy={isLoading || total === undefined}
                data-slow={isSlow}
              >
                <Toolbar />
                {error && isPruned && <ListFailure message={error.message} />}
                {!error && total !== undefined && <Results {...{ rater, total, isOutdated }} />}
              </div>
            </>
          )}
        </main>
      )}
      <StatusBar end={all > 0 && <Hints reading={reading} />}>
        <span data-testid="library-count">
          {total === undefined || total === all
            ? count
            : `${total.toLocaleString('en')} of ${count}`}
        </span>
        <span title={MODES[mode].description}>{MODES[mode].name}</span>
      </StatusBar>
    </>
  );
}
