import { once } from 'node:events';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { unwrap } from '../../core/errors.ts';
import type { FileTasks } from './backup-worker.ts';

/** The source runs as it is, and the build puts the worker beside this code. */
const WORKER_FILE = join(import.meta.dirname, `backup-worker${extname(import.meta.filename)}`);

/** Reads a whole file in a worker, so that labeling goes on. It ends with the file let go. */
export async function runAside<Task extends keyof FileTasks>(
  task: Task,
  paths: Parameters<FileTasks[Task]>,
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<FileTasks[Task]>>> {
  const worker = new Worker(WORKER_FILE, { workerData: { task, paths } });
  try {
    const [outcome] = await once(worker, 'message', { signal });
    return unwrap<Awaited<ReturnType<FileTasks[Task]>>>(outcome);
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    await worker.terminate();
  }
}
