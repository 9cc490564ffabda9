import { costOf, type JobStatus } from '../../core/judges/job.ts';
import type { Completion, Usage } from '../../core/judges/llm/completion.ts';
import { type ItemRef, readTrajectory } from '../../db/items/items.ts';
import { countJudged, fileVerdict } from '../../db/judges/items.ts';
import {
  addUsage,
  dropCall,
  finishItem,
  itemsLeft,
  readCall,
  storeCall,
  updateJob,
} from '../../db/judges/jobs.ts';
import { requireJudge } from '../../db/judges/judges.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import { problemOf } from '../runtime/problems.ts';
import { Caller } from './caller.ts';
import type { Ask, RunnableJudge } from './judge.ts';
import type { Fetch } from './post.ts';

const GRACE_MS = 10_000;

/**
 * Works through what is left of a stored job. A verdict, the job's totals and the item's leaving
 * the job commit together, so a crash at any moment loses only the calls then in flight.
 */
export class JudgeJob {
  /** Never rejects: what went wrong is the reason for a pause. */
  readonly ended: Promise<void>;
  readonly caller: Caller;
  readonly job: JobStatus;
  private readonly db: Connection;
  private readonly judge: RunnableJudge;
  private readonly rubric: string;
  private readonly unsaved: (() => void)[] = [];
  private saving: Promise<void> | null = null;
  private reason: string | null = null;

  constructor(
    db: Connection,
    job: JobStatus,
    judge: RunnableJudge,
    { fetch, keys }: { fetch: Fetch; keys: Map<string, string | null> },
  ) {
    this.db = db;
    this.job = job;
    this.judge = judge;
    this.rubric = requireJudge(db, job).rubric;
    this.caller = new Caller(fetch, keys, job.limits, costOf(job, job.limits));
    updateJob(db, job.key, job.limits, null);
    this.ended = this.run(itemsLeft(db, job.key).values()).catch(console.error);
  }

  pause(reason: string, graceMs = GRACE_MS): Promise<void> {
    this.reason ??= reason;
    this.caller.stop(graceMs);
    return this.ended;
  }

  private async run(items: IteratorObject<ItemRef>): Promise<void> {
    const work = async () => {
      for (let next = items.next(); !next.done && this.reason === null; next = items.next()) {
        await this.judgeOne(next.value).catch((error) => {
          if (this.reason === null) void this.pause(problemOf(error).message);
        });
      }
    };
    await Promise.all(Array.from({ length: this.job.limits.concurrency }, work));
    updateJob(this.db, this.job.key, this.job.limits, this.reason);
  }

  private async judgeOne(item: ItemRef): Promise<void> {
    const { db, job } = this;
    if (countJudged(db, item.key, job) === 'answered') {
      return this.save(() => finishItem(db, job.key, item.key, 'skipped'));
    }

    // A call is stored only once another follows it. The last goes straight into the verdict.
    const requests: string[] = [];
    let last: { id: string; completion: Completion; used: Usage } | undefined;
    const ask: Ask = async (request, sample) => {
      const finished = last;
      last = undefined;
      if (finished) {
        await this.save(() => {
          addUsage(db, job.key, finished.used);
          if (finished.completion.ending === 'error') return;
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

    const finding = await this.judge.judge({ item, trajectory: readTrajectory(db, item) }, ask);
    const verdict = { judge: job.judge, version: job.version, ...finding };
    const tally = finding.outcome === 'answered' ? 'judged' : 'failed';
    await this.save(() => {
      const isFiled = fileVerdict(db, item.key, verdict, this.rubric);
      finishItem(db, job.key, item.key, isFiled ? tally : 'skipped');
      if (last) addUsage(db, job.key, last.used);
      for (const request of requests) dropCall(db, item.key, request);
    });
  }

  /** Replies that arrive together share one commit, and the service gets a turn between commits. */
  private save(write: () => void): Promise<void> {
    this.unsaved.push(write);
    this.saving ??= new Promise((resolve) => setImmediate(resolve)).then(() => {
      this.saving = null;
      const writes = this.unsaved.splice(0);
      this.db.write(() => {
        for (const each of writes) each();
      });
    });
    return this.saving;
  }
}
