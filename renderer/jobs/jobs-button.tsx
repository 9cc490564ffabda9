import { CircleAlert } from 'lucide-react';
import { Dialog, DialogTrigger, Popover, Button as Trigger } from 'react-aria-components';
import type { Job } from '../../core/jobs/job.ts';
import { attempt, useApp, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { Button } from '../ui/button.tsx';
import { useBusy } from '../ui/use-busy.ts';
import { JobProgress, whyStopped } from './job-parts.tsx';
import { resumeJob, resumeLabel } from './resume-job.ts';
import { useShownJobs } from './use-jobs.ts';
import './jobs.css';

/** Routine work would only start again, so it has no such button. */
function CancelButton({ job }: { job: Job }) {
  const { path: study } = useStudy();
  const [isBusy, run] = useBusy();
  const verb = job.state === 'running' ? 'Cancel' : 'Dismiss';
  if (job.isRoutine) return null;
  return (
    <Button
      look="quiet"
      aria-label={`${verb}: ${job.title}`}
      disabled={isBusy}
      onClick={() => run(() => call('job.cancel', { study, id: job.id }))}
    >
      {verb}
    </Button>
  );
}

function JobRow({ job, onLeave }: { job: Job; onLeave: () => void }) {
  const { path: study } = useStudy();
  const reason =
    job.state === 'cancelled' ? 'It was cancelled before it had finished.' : whyStopped(job);
  const status = job.isElsewhere ? 'Running in another process.' : (job.waiting ?? job.note);
  function resume(): void {
    onLeave();
    void attempt(() => resumeJob(study, job));
  }
  return (
    <li>
      <div className="row">
        <strong className="truncate spacer">{job.title}</strong>
        {reason && job.isResumable && <Button onClick={resume}>{resumeLabel(job)}</Button>}
        <CancelButton job={job} />
      </div>
      {reason ? <p className="job-error">{reason}</p> : <JobProgress job={job} />}
      {status && <p className="muted">{status}</p>}
    </li>
  );
}

/** The first job, in the top bar's spare room so that nothing moves. A click lists them all. */
export function JobsButton() {
  const { path: study } = useStudy();
  const isLabeling = useApp((state) => state.screen === 'label');
  const jobs = useShownJobs(study, { withRoutine: !isLabeling });
  const [first] = jobs;
  if (!first) return null;
  return (
    <section className="jobs" aria-label="Jobs">
      <DialogTrigger>
        <Trigger className="button quiet">
          {jobs.some(({ state }) => state !== 'running') && <CircleAlert className="job-error" />}
          <span className="truncate">{first.title}</span>
          {first.state === 'running' ? (
            <JobProgress job={first} />
          ) : (
            <span className="job-error">{first.state}</span>
          )}
          {jobs.length > 1 && <span>+{jobs.length - 1}</span>}
        </Trigger>
        <Popover className="popover" placement="bottom end" offset={4}>
          <Dialog className="job-list" aria-label="All jobs">
            {({ close }) => (
              <ul>
                {jobs.map((job) => (
                  <JobRow key={job.id} job={job} onLeave={close} />
                ))}
              </ul>
            )}
          </Dialog>
        </Popover>
      </DialogTrigger>
      <CancelButton key={first.id} job={first} />
    </section>
  );
}
