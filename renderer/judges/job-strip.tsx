import { Pause, Play } from 'lucide-react';
import type { ListedJudge } from '../../core/contract/judges.ts';
import { describeSpending, type JobStatus } from '../../core/judges/job.ts';
import { integer } from '../../core/reports/document/numbers.ts';
import { useStudy } from '../app/store.ts';
import { call, refresh } from '../client.ts';
import { Button } from '../ui/button.tsx';
import { Pill } from '../ui/pill.tsx';
import { useTask } from '../ui/use-task.ts';
import { isWorthRetrying, type RunMode } from './run-dialog.tsx';

const STATES = {
  running: <Pill tone="judge">Running</Pill>,
  paused: <Pill tone="warning">Paused</Pill>,
  finished: <Pill tone="good">Finished</Pill>,
  failed: <Pill tone="danger">All failed</Pill>,
};

interface JobStripProps {
  job: JobStatus;
  saved: ListedJudge;
  onRun: (mode: RunMode) => void;
}

export function JobStrip({ job, saved, onRun }: JobStripProps) {
  const { path: study } = useStudy();
  const [isPausing, run] = useTask();
  const { state, key, total, judged, failed, skipped, reason } = job;
  // A retry can fail throughout, though the version has answered others.
  const hasOnlyFailed = state === 'finished' && failed > 0 && judged + saved.answered === 0;

  const pause = () => run(() => call('judge.pause', { study, key }).then(refresh));

  return (
    <section className="judge-job" aria-label="Run">
      <div className="row">
        {STATES[hasOnlyFailed ? 'failed' : state]}
        <span>
          {integer(judged)} of {integer(total)} judged
          {failed > 0 && `, ${integer(failed)} failed`}
          {skipped > 0 && `, ${integer(skipped)} done before`}
        </span>
        <span className="spacer">
          {state !== 'finished' && (
            <progress aria-label="Progress" max={total} value={judged + failed} />
          )}
        </span>
        {job.inputTokens > 0 && <span className="muted">{describeSpending(job)}</span>}
        {state === 'running' && (
          <Button disabled={isPausing} onClick={pause}>
            <Pause /> {isPausing ? 'Finishing its calls…' : 'Pause'}
          </Button>
        )}
        {state === 'paused' && (
          <Button onClick={() => onRun('resume')}>
            <Play /> Resume…
          </Button>
        )}
        {state === 'finished' && isWorthRetrying(saved) && (
          <Button onClick={() => onRun('retry')}>Retry failures…</Button>
        )}
      </div>
      {reason && <p className="muted">{reason}</p>}
    </section>
  );
}
