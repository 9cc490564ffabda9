import { parentPort, workerData } from 'node:worker_threads';
import type { Outcome } from '../../core/errors.ts';
import { openReader } from '../../db/open.ts';
import { problemOf } from '../problems.ts';
import { stepBack } from '../workers.ts';
import { reportTasks, type TaskRequest } from './report-tasks.ts';

stepBack();
const tasks = reportTasks(openReader(String(workerData)));

async function attempt({ task, params }: TaskRequest): Promise<Outcome<unknown>> {
  try {
    // `ReportThread.run` has matched the parameters to the task.
    return { ok: true, value: await tasks[task](params as never) };
  } catch (error) {
    return { ok: false, error: problemOf(error) };
  }
}

parentPort?.on('message', async (request) => parentPort?.postMessage(await attempt(request)));
