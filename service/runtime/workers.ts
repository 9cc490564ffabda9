import { constants, getPriority, setPriority } from 'node:os';
import { extname, join } from 'node:path';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** The source runs as it is, and the build puts each worker beside the code that starts it. */
export function startWorker(beside: ImportMeta, name: string, options: WorkerOptions): Worker {
  return new Worker(join(beside.dirname, name + extname(beside.filename)), options);
}

/** Lets the window go before this worker. Outside Linux it would slow the whole service down. */
export function stepBack(): void {
  if (process.platform !== 'linux') return;
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}
