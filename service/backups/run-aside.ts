import { once } from 'node:events';
import { unwrap } from '../../core/util/errors.ts';
import { startWorker } from '../runtime/workers.ts';
import type { FileTasks } from './backup-worker.ts';

/** Reads a whole file in a worker, so that labeling goes on. It ends with the file let go. */
export async function runAside<Task extends keyof FileTasks>(
  task: Task,
  paths: Parameters<FileTasks[Task]>,
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<FileTasks[Task]>>> {
  const worker = startWorker(import.meta, 'backup-worker', { workerData: { task, paths } });
  try {
    const [outcome] = await once(worker, 'message', { signal });
    return unwrap<Awaited<ReturnType<FileTasks[Task]>>>(outcome);
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    await worker.terminate();
  }
}
