import { counted } from '../../core/plural.ts';
import { MODES } from '../../core/study.ts';
import { useStudy } from '../app/store.ts';
import { refresh } from '../client.ts';
import { NoTrajectories } from '../import/no-trajectories.tsx';
import { EmptyState, LoadFailure } from '../ui/empty-state.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { useLibrary } from './library-store.ts';
import { LibraryTable } from './library-table.tsx';
import { Reader } from './reader.tsx';
import { Toolbar } from './toolbar.tsx';
import { useRows } from './use-rows.ts';
import './library.css';

export function LibraryScreen({ rater }: { rater: string }) {
  const { trajectories, looseItems, mode } = useStudy();
  const { total, error } = useRows(rater, []);
  const reading = useLibrary((state) => state.reading && state.row < (total ?? 0));
  const all = trajectories + looseItems;
  const count = counted(all, looseItems > 0 ? 'item' : 'trajectory');

  const hints = reading ? (
    <span>
      <kbd>J</kbd> <kbd>K</kbd> step <kbd>←</kbd> <kbd>→</kbd> trajectory
    </span>
  ) : (
    <span>
      <kbd>J</kbd> <kbd>K</kbd> row <kbd>Enter</kbd> read
    </span>
  );
  return (
    <>
      {reading && total ? (
        <Reader rater={rater} total={total} />
      ) : (
        <main className="library">
          {all === 0 ? <NoTrajectories /> : <Toolbar />}
          {error && <LoadFailure message={error.message} retry={refresh} />}
          {!error && all > 0 && total === 0 && (
            <EmptyState title="Nothing matches">Try other words, or fewer filters.</EmptyState>
          )}
          {!error && total ? <LibraryTable rater={rater} total={total} /> : null}
        </main>
      )}
      <StatusBar end={hints}>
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
