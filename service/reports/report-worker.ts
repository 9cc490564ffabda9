import { parentPort, workerData } from 'node:worker_threads';
import { openReader } from '../../db/sqlite/open.ts';
import { outcomeOf } from '../runtime/problems.ts';
import { stepBack } from '../runtime/workers.ts';
import { reportTasks, type WorkerRequest } from './report-tasks.ts';

stepBack();
const tasks = reportTasks(openReader(String(workerData)));

parentPort?.on('message', async ({ task, params }: WorkerRequest) => {
  // `ReportThread.run` has matched the parameters to the task.
  parentPort?.postMessage(await outcomeOf<unknown>(() => tasks[task](params as never)));
});
