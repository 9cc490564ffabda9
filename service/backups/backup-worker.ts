import { parentPort, workerData } from 'node:worker_threads';
import type { Outcome } from '../../core/errors.ts';
import { copySnapshot, verifyCopy } from '../../db/backups.ts';
import { checkStudyFile } from '../../db/check.ts';
import { problemOf } from '../problems.ts';
import { stepBack } from '../workers.ts';

const tasks = { copySnapshot, verifyCopy, checkStudyFile };

export type FileTasks = typeof tasks;

async function attempt(task: keyof FileTasks, paths: [string, string]): Promise<Outcome<unknown>> {
  try {
    const run: (...given: typeof paths) => unknown = tasks[task];
    return { ok: true, value: await run(...paths) };
  } catch (error) {
    return { ok: false, error: problemOf(error) };
  }
}

stepBack();
parentPort?.postMessage(await attempt(workerData.task, workerData.paths));
