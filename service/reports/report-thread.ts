import type { Worker } from 'node:worker_threads';
import { ConcordError, messageOf, type Outcome, unwrap } from '../../core/util/errors.ts';
import { startWorker } from '../runtime/workers.ts';
import type { ReportTasks, TaskName, WorkerRequest } from './report-tasks.ts';

interface Job {
  request: WorkerRequest;
  sender: string | undefined;
  settle(outcome: Outcome<unknown>): void;
}

/** One study's worker. Jobs wait here rather than in its port, where none could be withdrawn. */
export class ReportThread {
  private readonly path: string;
  private worker: Worker | undefined;
  private running: Job | undefined;
  private waiting: Job[] = [];

  constructor(path: string) {
    this.path = path;
  }

  async run<Name extends TaskName>(
    task: Name,
    params: Parameters<ReportTasks[Name]>[0],
    sender?: string,
  ): Promise<Awaited<ReturnType<ReportTasks[Name]>>> {
    const isStale = (job: Job) => sender !== undefined && job.sender === sender;
    for (const { settle } of this.waiting.filter(isStale)) {
      settle({ ok: false, error: { code: 'busy', message: 'A newer report replaced this one.' } });
    }
    const outcome = await new Promise<Outcome<unknown>>((settle) => {
      const job = { request: { task, params }, sender, settle };
      this.waiting = [...this.waiting.filter((other) => !isStale(other)), job];
      this.startNext();
    });
    return unwrap(outcome) as Awaited<ReturnType<ReportTasks[Name]>>;
  }

  async stop(): Promise<void> {
    const { worker } = this;
    this.abandon(new ConcordError('unavailable', 'The study was closed before the report ended.'));
    await worker?.terminate();
  }

  private startNext(): void {
    if (this.running) return;
    this.running = this.waiting.shift();
    if (!this.running) return;
    this.worker ??= this.start();
    this.worker.postMessage(this.running.request);
  }

  private start(): Worker {
    const worker = startWorker(import.meta, 'report-worker', {
      workerData: this.path,
      // A large report makes millions of small objects, most of which need never be moved.
      resourceLimits: { maxYoungGenerationSizeMb: 192 },
    });
    worker.on('message', (outcome: Outcome<unknown>) => {
      if (worker !== this.worker) return;
      this.running?.settle(outcome);
      this.running = undefined;
      this.startNext();
    });
    worker.on('error', (error) => {
      if (worker !== this.worker) return;
      this.abandon(new ConcordError('internal', `The report stopped: ${messageOf(error)}`));
    });
    return worker;
  }

  /** Fails every job. The next one starts a new worker. */
  private abandon({ code, message }: ConcordError): void {
    for (const job of [this.running, ...this.waiting]) {
      job?.settle({ ok: false, error: { code, message } });
    }
    this.worker = undefined;
    this.running = undefined;
    this.waiting = [];
  }
}
