import { Pause, Play } from 'lucide-react';
import type { ListedJudge } from '../../core/contract/judges.ts';
import { describeSpending, type JudgeJob } from '../../core/judges/job.ts';
import { integer } from '../../core/reports/document/numbers.ts';
import { useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { JobProgress, whyStopped } from '../jobs/job-parts.tsx';
import { Button } from '../ui/button.tsx';
import { Pill } from '../ui/pill.tsx';
import { useBusy } from '../ui/use-busy.ts';
import type { RunMode } from './run-dialog.tsx';

const STATES = {
  running: <Pill tone="judge">Running</Pill>,
  cancelled: <Pill tone="warning">Paused</Pill>,
  failed: <Pill tone="danger">Stopped</Pill>,
  interrupted: <Pill tone="danger">Interrupted</Pill>,
  finished: <Pill tone="good">Finished</Pill>,
  allFailed: <Pill tone="danger">All failed</Pill>,
};

interface JobStripProps {
  job: JudgeJob;
  /** The job's version, whose counts cover its earlier runs too. */
  saved: ListedJudge;
  /** Absent for another version than the one on screen, which is then named. */
  onRun?: (mode: RunMode) => void;
}

export function JobStrip({ job, saved, onRun }: JobStripProps) {
  const { path: study } = useStudy();
  const [isPausing, run] = useBusy();
  const { state, id, total, judged, failed, skipped } = job;
  const hasOnlyFailed = state === 'finished' && saved.failed > 0 && saved.answered === 0;
  const remark = job.waiting ?? whyStopped(job);

  return (
    <section className="judge-job" aria-label={onRun ? 'Run' : `Run of version ${job.version}`}>
      <div className="row">
        {STATES[hasOnlyFailed ? 'allFailed' : state]}
        <span>
          {!onRun && `Version ${job.version}: `}
          {integer(judged)} of {integer(total ?? 0)} judged
          {failed > 0 && `, ${integer(failed)} failed`}
          {skipped > 0 && `, ${integer(skipped)} done before`}
          {state !== 'running' &&
            saved.failed > failed &&
            `, ${integer(saved.failed)} failed in all`}
        </span>
        <span className="spacer">{state !== 'finished' && <JobProgress job={job} />}</span>
        {job.inputTokens > 0 && <span className="muted">{describeSpending(job)}</span>}
        {state === 'running' && (
          <Button disabled={isPausing} onClick={() => run(() => call('job.cancel', { study, id }))}>
            <Pause /> {isPausing ? 'Finishing its calls…' : 'Pause'}
          </Button>
        )}
        {onRun && state !== 'running' && state !== 'finished' && (
          <Button onClick={() => onRun('resume')}>
            <Play /> Resume…
          </Button>
        )}
        {onRun && state === 'finished' && saved.retriable > 0 && (
          <Button onClick={() => onRun('retry')}>Retry failures…</Button>
        )}
      </div>
      {remark && <p className="muted">{remark}</p>}
    </section>
  );
}
