import { z } from 'zod';
import type { JobHandle } from '../../core/jobs/job.ts';
import type { JudgeRef } from '../../core/judges/common.ts';
import {
  costOf,
  describeTally,
  type JudgeTally,
  judgeJobKey,
  judgeTallySchema,
  type Limits,
  limitsSchema,
  type ResolvedScope,
} from '../../core/judges/job.ts';
import type { Completion, Usage } from '../../core/judges/llm/completion.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { type ItemRef, readTrajectory } from '../../db/items/items.ts';
import { finishJobItem, hasJobItem, listJobItems, setJobItems } from '../../db/jobs/job-items.ts';
import { countJudged, fileVerdict, itemsInScope } from '../../db/judges/items.ts';
import { dropCall, readCall, storeCall } from '../../db/judges/jobs.ts';
import { requireJudge } from '../../db/judges/judges.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { Checkpoint, JobSpec, Resumer } from '../jobs/job-spec.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { RunningJob } from '../jobs/running-job.ts';
import { Caller } from './caller.ts';
import type { Hosts } from './hosts.ts';
import type { Ask, RunnableJudge } from './judge.ts';
import { prepareSaved } from './kinds.ts';
import type { Fetch } from './post.ts';
import { requireReady } from './readiness.ts';

/** Calls in flight are paid for, so a job that stops gives them this long to finish. */
const GRACE_MS = 10_000;
const WAITING_SHOWN_AFTER_MS = 500;

const changesSchema = z.strictObject({ limits: limitsSchema.optional() });

type Prepare = Required<JobSpec>['inStudy']['prepare'];

/** Starts and resumes judges' jobs. Nothing runs by itself: a stored job waits to be asked for. */
export function judgeJobs(jobs: JobRunner, hosts: Hosts, fetch: Fetch) {
  async function launch(db: StudyConnection, ref: JudgeRef, prepare: Prepare) {
    const { judge } = prepareSaved(db, ref);
    const keys = await requireReady(hosts, judge);
    const refusal = `Version ${ref.version} of ${ref.judge} is already running.`;
    const title = `${ref.judge}, version ${ref.version}`;
    const spec = { kind: 'judge', key: judgeJobKey(ref), title, inStudy: { refusal, prepare } };
    return jobs.start<JudgeTally>(db, spec, (job) => {
      const tally = judgeTallySchema.parse(job.record.checkpoint);
      const caller = new Caller(fetch, keys, tally.limits, costOf(tally, tally.limits));
      return new Judging(db, job, tally, judge, caller).run();
    });
  }

  /** It replaces the version's earlier job. */
  function start(db: StudyConnection, ref: JudgeRef, scope: ResolvedScope, limits: Limits) {
    return launch(db, ref, (id) => {
      const { items, skipped } = itemsInScope(db, ref, scope);
      setJobItems(db, id, items);
      const counts = { judged: 0, failed: 0, skipped, inputTokens: 0, outputTokens: 0 };
      return checkpointOf({ ...ref, limits, ...counts }, items.length);
    });
  }

  const resume: Resumer = (db, checkpoint, changes): Promise<JobHandle> => {
    const { judge, version } = judgeTallySchema.parse(checkpoint);
    const { data, error } = changesSchema.safeParse(changes);
    if (error) throw new ConcordError('invalid-request', z.prettifyError(error));
    return launch(db, { judge, version }, (id, earlier) => {
      // Read again under the lock, since another process may have gone on with it meanwhile.
      const tally = judgeTallySchema.parse(earlier?.checkpoint);
      const limits = data.limits ?? tally.limits;
      return checkpointOf({ ...tally, limits }, listJobItems(db, id).length);
    });
  };

  return { start, resume };
}

function checkpointOf(tally: JudgeTally, left: number): Checkpoint {
  const done = tally.judged + tally.failed;
  return { checkpoint: tally, done, total: done + left };
}

/**
 * Works through the trajectories that a job has left. A verdict, the job's tally and the item's
 * leaving the job commit together, so a crash at any moment loses only the calls then in flight.
 */
class Judging {
  private readonly db: StudyConnection;
  private readonly job: RunningJob<JudgeTally>;
  private readonly judge: RunnableJudge;
  private readonly caller: Caller;
  private readonly rubric: string;
  private readonly unsaved: ((tally: JudgeTally) => void)[] = [];
  private saving: Promise<void> | null = null;
  private tally: JudgeTally;

  constructor(
    db: StudyConnection,
    job: RunningJob<JudgeTally>,
    tally: JudgeTally,
    judge: RunnableJudge,
    caller: Caller,
  ) {
    this.db = db;
    this.job = job;
    this.tally = job.result = tally;
    this.judge = judge;
    this.caller = caller;
    this.rubric = requireJudge(db, tally).rubric;
  }

  async run(): Promise<JudgeTally> {
    const { job, caller } = this;
    const failure = new AbortController();
    const stopping = AbortSignal.any([job.signal, failure.signal]);
    stopping.addEventListener('abort', () => caller.stop(GRACE_MS));
    job.forceSignal.addEventListener('abort', () => caller.stop(0));
    const watch = setInterval(() => job.setWaiting(caller.waiting), WAITING_SHOWN_AFTER_MS);

    const items = listJobItems(this.db, job.id);
    const queue = items.values();
    let left = items.length;
    const work = async () => {
      for (const item of queue) {
        stopping.throwIfAborted();
        await this.judgeOne(item);
        left--;
      }
    };
    const worker = () => work().catch((error) => failure.abort(error));
    await Promise.all(Array.from({ length: this.tally.limits.concurrency }, worker));
    clearInterval(watch);
    if (left > 0) throw stopping.reason;
    return this.tally;
  }

  private async judgeOne(item: ItemRef): Promise<void> {
    const { db, job } = this;
    const { judge, version } = this.tally;
    job.requireLease();
    // Since the job began, it may have been removed, or been answered by a batch.
    const isWanted = () => hasJobItem(db, job.id, item.key);
    if (!isWanted() || countJudged(db, item.key, { judge, version }) === 'answered') {
      return this.save((tally) => {
        finishJobItem(db, job.id, item.key);
        tally.skipped++;
      });
    }

    // A call is stored only once another follows it. The last goes straight into the verdict.
    const requests: string[] = [];
    let last: { id: string; completion: Completion; used: Usage } | undefined;
    const ask: Ask = async (request, sample) => {
      const finished = last;
      last = undefined;
      if (finished) {
        await this.save((tally) => {
          addUsage(tally, finished.used);
          if (finished.completion.ending === 'error' || !isWanted()) return;
          storeCall(db, item.key, finished.id, finished.completion);
        });
      }
      const id = contentId(JSON.stringify([request.url, request.body, sample]));
      requests.push(id);
      const stored = readCall(db, item.key, id);
      if (stored) return stored;
      last = { id, ...(await this.caller.call(request)) };
      return last.completion;
    };

    const finding =
      (item.stepCount === null && this.judge.fromStored?.(item)) ||
      (await this.judge.judge({ item, trajectory: readTrajectory(db, item) }, ask));
    await this.save((tally) => {
      const verdict = { judge, version, ...finding };
      const isFiled = isWanted() && fileVerdict(db, item.key, verdict, this.rubric);
      finishJobItem(db, job.id, item.key);
      if (!isFiled) tally.skipped++;
      else tally[finding.outcome === 'answered' ? 'judged' : 'failed']++;
      if (last) addUsage(tally, last.used);
      for (const request of requests) dropCall(db, item.key, request);
    });
  }

  /** Replies that arrive together share one commit, and the service gets a turn between commits. */
  private save(write: (tally: JudgeTally) => void): Promise<void> {
    this.unsaved.push(write);
    this.saving ??= new Promise((resolve) => setImmediate(resolve)).then(() => this.commit());
    return this.saving;
  }

  private commit(): void {
    const { job } = this;
    const writes = this.unsaved.splice(0);
    const tally = { ...this.tally };
    this.saving = null;
    job.commit(() => {
      for (const write of writes) write(tally);
      const total = (job.record.total ?? 0) - (tally.skipped - this.tally.skipped);
      return { checkpoint: tally, done: tally.judged + tally.failed, total };
    });
    this.tally = job.result = tally;
    job.note = describeTally(tally, job.record.total);
  }
}

function addUsage(tally: JudgeTally, { inputTokens, outputTokens }: Usage): void {
  tally.inputTokens += inputTokens;
  tally.outputTokens += outputTokens;
}
