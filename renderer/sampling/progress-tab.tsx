import { useState } from 'react';
import type { MatchCounts, RaterProgress } from '../../core/contract/sampling.ts';
import { integer, percent } from '../../core/reports/document/numbers.ts';
import { duration, timeLeft } from '../../core/sampling/pace.ts';
import { remarksOnProgress } from '../../core/sampling/progress.ts';
import { sumOf } from '../../core/stats/arrays.ts';
import { counted } from '../../core/util/plural.ts';
import { useApp, useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { showStudyTab } from '../study/study-tabs.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState, LoadFailure } from '../ui/empty-state.tsx';
import { Pill } from '../ui/pill.tsx';
import { DoneBar } from './done-bar.tsx';
import { ReassignDialog } from './reassign-dialog.tsx';
import './plan.css';

const hasWorkLeft = ({ isPlanned, done, conflicts, total }: RaterProgress) =>
  isPlanned && done + conflicts < total;

function MatchCell({ matches }: { matches: (MatchCounts & { swayed?: number }) | null }) {
  if (!matches) return <td className="muted">Once you finish</td>;
  const { same, compared, unsure, swayed = 0 } = matches;
  return (
    <td>
      {compared === 0 ? (
        <span className="muted">None yet</span>
      ) : (
        <>
          <strong>{percent(same / compared)}</strong>
          <small>
            {integer(same)} of {integer(compared)}
          </small>
        </>
      )}
      {unsure > 0 && <small>and {integer(unsure)} “cannot tell”</small>}
      {swayed > 0 && <small>{integer(swayed)} after seeing verdicts</small>}
    </td>
  );
}

function RaterRow({ progress, onReassign }: { progress: RaterProgress; onReassign: () => void }) {
  const { rater, hasLeft, total, done, pace } = progress;
  const left = timeLeft(progress);
  return (
    <tr>
      <th scope="row">
        <bdi>{rater}</bdi> {hasLeft && <Pill>Left</Pill>}
      </th>
      <td className="progress-done">
        {total > 0 ? (
          <DoneBar name={rater} done={done} total={total} />
        ) : (
          <span className="muted">{hasLeft ? 'All reassigned' : 'In no plan'}</span>
        )}
        <small>
          {[...remarksOnProgress(progress), left !== null && `about ${duration(left)} to go`]
            .filter(Boolean)
            .join(' · ')}
        </small>
      </td>
      <td>
        {pace ? (
          <>
            <strong>{duration(pace.medianMs)}</strong>
            <small>
              {counted(pace.labels, 'label')} in {duration(pace.totalMs)}
            </small>
          </>
        ) : (
          <span className="muted">None yet</span>
        )}
      </td>
      <MatchCell matches={progress.practice} />
      <MatchCell matches={progress.checks} />
      <MatchCell matches={progress.repeats} />
      <td>
        {hasWorkLeft(progress) && (
          <Button aria-label={`Reassign the work of ${rater}`} onClick={onReassign}>
            Reassign…
          </Button>
        )}
      </td>
    </tr>
  );
}

export function ProgressTab() {
  const { path: study, rubric } = useStudy();
  const rater = useApp((state) => state.rater) ?? undefined;
  const { data: raters, error, refetch } = useCall('plan.progress', { study, rater });
  const [leaver, setLeaver] = useState<string | null>(null);
  useActions(
    (raters ?? []).filter(hasWorkLeft).map(({ rater: name }) => ({
      name: `Reassign the work of ${name}`,
      run: () => setLeaver(name),
    })),
  );

  if (error) return <LoadFailure message={error.message} retry={refetch} />;
  if (!raters) return null;
  if (raters.length === 0) {
    return (
      <EmptyState
        title="No progress to show yet"
        actions={<Button onClick={() => showStudyTab('plan')}>Make a plan</Button>}
      >
        Once raters have a plan or have begun to label, this shows how far each has got, their pace,
        and how they do on gold and repeats.
      </EmptyState>
    );
  }
  const [done, total] = [sumOf(raters, (each) => each.done), sumOf(raters, (each) => each.total)];
  return (
    <section className="plan-part" aria-label="Progress">
      <h2>
        {raters.some(({ isPlanned }) => isPlanned)
          ? `${integer(done)} of ${counted(total, 'planned label')} done`
          : 'Labeling without a plan'}
      </h2>
      <div className="progress-scroller">
        <table className="plan-table">
          <thead>
            <tr>
              <th>Rater</th>
              <th className="progress-done">Done</th>
              <th>Time per label</th>
              <th>Right in practice</th>
              <th>Right on hidden checks</th>
              <th>Same on repeats</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {raters.map((each) => (
              <RaterRow key={each.rater} progress={each} onReassign={() => setLeaver(each.rater)} />
            ))}
          </tbody>
        </table>
      </div>
      <p className="muted plan-footnote">
        Work in a packet shows once it is merged. Time is active time, and per label it is the
        median. Gold and repeats go by “{rubric.questions[0]?.title}”, as answered before any
        feedback. A few items say little, so read the counts.
      </p>
      {leaver !== null && <ReassignDialog from={leaver} onClose={() => setLeaver(null)} />}
    </section>
  );
}
