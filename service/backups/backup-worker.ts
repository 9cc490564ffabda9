import { parentPort, workerData } from 'node:worker_threads';
import { copySnapshot, verifyCopy } from '../../db/backups.ts';
import { checkStudyFile } from '../../db/check.ts';
import { outcomeOf } from '../problems.ts';
import { stepBack } from '../workers.ts';

const tasks = { copySnapshot, verifyCopy, checkStudyFile };

export type FileTasks = typeof tasks;

stepBack();
const { task, paths }: { task: keyof FileTasks; paths: [string, string] } = workerData;
const run: (...given: typeof paths) => unknown = tasks[task];
parentPort?.postMessage(await outcomeOf(() => run(...paths)));
