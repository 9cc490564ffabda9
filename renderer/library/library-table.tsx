import { useVirtualizer } from '@tanstack/react-virtual';
import { EyeOff, Flag } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { LibraryRow } from '../../core/contract/library.ts';
import type { Question } from '../../core/rubric.ts';
import { useStudy } from '../app/store.ts';
import { Banner } from '../ui/banner.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { OwnAnswer, Votes } from './answer-pills.tsx';
import { useLibrary } from './library-store.ts';
import { useRows } from './use-rows.ts';

const ROW_HEIGHT = 34;
const COLUMNS = ['Run', 'Task', 'Request', 'Steps', 'Your label', 'Other raters', 'Judges'];

function Withheld() {
  return <EyeOff className="withheld-mark" role="img" aria-label="Withheld" />;
}

function Cells({ row, question }: { row: LibraryRow; question: Question }) {
  const { raters, judges } = useStudy();
  const labels = row.labels?.map(({ rater, answers }) => ({ name: rater, answers }));
  const verdicts = row.verdicts?.map(({ judge, answers }) => ({ name: judge, answers }));
  return (
    <>
      <td className="muted" title={row.run ?? undefined}>
        {row.run}
      </td>
      <td title={row.task}>
        {row.task}
        {row.trial && <span className="muted"> · {row.trial}</span>}
      </td>
      <td>
        {row.stepCount === null ? (
          <span className="muted">No transcript</span>
        ) : (
          <bdi>{row.request}</bdi>
        )}
      </td>
      <td className="muted">{row.stepCount}</td>
      <td>
        <OwnAnswer question={question} own={row.own} />
        {row.own.flagged && <Flag role="img" aria-label="Flagged" />}
      </td>
      <td>
        {labels ? (
          <Votes question={question} voters={labels} absent="cannot tell" />
        ) : (
          raters.length > 0 && <Withheld />
        )}
      </td>
      <td>
        {verdicts ? (
          <Votes question={question} voters={verdicts} absent="failed" />
        ) : (
          judges.length > 0 && <Withheld />
        )}
      </td>
    </>
  );
}

export function LibraryTable({ rater, total }: { rater: string; total: number }) {
  const [question] = useStudy().rubric.questions;
  const current = useLibrary((state) => state.row);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 4,
  });
  const drawn = virtualizer.getVirtualItems();
  const { rowAt, error } = useRows(
    rater,
    drawn.map(({ index }) => index),
  );

  useEffect(() => virtualizer.scrollToIndex(current), [virtualizer, current]);
  const moveBy = (rows: number) => () =>
    useLibrary.setState(({ row }) => ({ row: Math.min(Math.max(row + rows, 0), total - 1) }));
  useKeys({
    j: moveBy(1),
    k: moveBy(-1),
    ArrowDown: moveBy(1),
    ArrowUp: moveBy(-1),
    Enter: () => useLibrary.setState({ reading: true }),
  });

  return (
    <div className="library-table" ref={scroller}>
      {error && <Banner tone="danger">{error.message}</Banner>}
      <table
        aria-label="Trajectories"
        aria-rowcount={total + 1}
        style={{ height: virtualizer.getTotalSize() }}
      >
        <thead>
          <tr>
            {COLUMNS.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {drawn.map(({ index, start }) => {
            const row = rowAt(index);
            return (
              <tr
                key={index}
                aria-rowindex={index + 2}
                aria-current={index === current}
                style={{ top: start }}
                onClick={() => useLibrary.setState({ row: index, reading: true })}
              >
                {row && question && <Cells row={row} question={question} />}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
