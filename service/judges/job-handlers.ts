import { setTimeout as pause } from 'node:timers/promises';
import type { JudgeRef } from '../../core/judges/common.ts';
import type { JobStatus } from '../../core/judges/job.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { itemsInScope } from '../../db/judges/items.ts';
import { listJobs, requireJob, storeJob } from '../../db/judges/jobs.ts';
import { countVerdicts, listSavedJudges } from '../../db/judges/judges.ts';
import { summarizeSplit } from '../../db/judges/split.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { Handlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import type { Hosts } from './hosts.ts';
import { JudgeJob } from './judge-job.ts';
import { prepareSaved } from './kinds.ts';
import { planJob } from './plan.ts';
import type { Fetch } from './post.ts';
import { requireReady } from './readiness.ts';

const PROGRESS_INTERVAL_MS = 300;

type JobMethod = `judge.${'list' | 'plan' | 'start' | 'status' | 'pause' | 'resume'}`;

export function jobHandlers(studies: OpenStudies, hosts: Hosts, fetch: Fetch): Handlers<JobMethod> {
  const running = new Map<JudgeJob, string>();
  const runningIn = (path: string) =>
    [...running].flatMap(([job, study]) => (study === path ? job : []));
  const find = (db: Connection, key: number) =>
    runningIn(db.path).find(({ job }) => job.key === key);
  studies.addUser({
    async release(path) {
      await Promise.all(runningIn(path).map((job) => job.pause('The study was closed.', 0)));
    },
  });

  function withLiveState(db: Connection, stored: JobStatus): JobStatus {
    const live = find(db, stored.key);
    if (live) return { ...stored, state: 'running', reason: live.caller.waiting };
    if (stored.state === 'finished') return { ...stored, reason: null };
    return { ...stored, reason: stored.reason ?? 'It was interrupted, or is running elsewhere.' };
  }

  /** Nothing runs by itself: a job that a study holds waits until this is asked for. */
  async function launch(db: Connection, ref: JudgeRef, jobOf: () => JobStatus): Promise<JobStatus> {
    const { judge } = prepareSaved(db, ref);
    const keys = await requireReady(hosts, judge);
    if (
      runningIn(db.path).some(({ job }) => job.judge === ref.judge && job.version === ref.version)
    ) {
      throw new ConcordError('busy', `Version ${ref.version} of ${ref.judge} is already running.`);
    }
    const live = new JudgeJob(db, jobOf(), judge, { fetch, keys });
    running.set(live, db.path);
    void live.ended.then(() => running.delete(live));
    return withLiveState(db, live.job);
  }

  return {
    'judge.list': (_, { db }) => {
      return {
        versions: listSavedJudges(db).map(({ rubric, examples, ...saved }) => ({
          ...saved,
          ...countVerdicts(db, saved),
        })),
        jobs: listJobs(db).map((job) => withLiveState(db, job)),
        split: summarizeSplit(db),
      };
    },
    'judge.plan': ({ study, scope, ...ref }, { db }) => planJob(db, hosts, ref, scope),
    'judge.start': ({ study, scope, limits, ...ref }, { db }) => {
      return launch(db, ref, () =>
        requireJob(db, storeJob(db, ref, { ...itemsInScope(db, ref, scope), limits })),
      );
    },
    'judge.status': async ({ key }, { db }) => {
      await Promise.race([find(db, key)?.ended, pause(PROGRESS_INTERVAL_MS, null, { ref: false })]);
      return withLiveState(db, requireJob(db, key));
    },
    'judge.pause': async ({ key }, { db }) => {
      await find(db, key)?.pause('You paused it.');
      return withLiveState(db, requireJob(db, key));
    },
    'judge.resume': ({ key, limits }, { db }) => {
      const job = requireJob(db, key);
      return launch(db, job, () => ({ ...requireJob(db, key), limits: limits ?? job.limits }));
    },
  };
}
