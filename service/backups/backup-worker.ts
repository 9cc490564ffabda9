import { parentPort, workerData } from 'node:worker_threads';
import { copySnapshot, verifyCopy } from '../../db/backups/copy.ts';
import { findBrokenJson } from '../../db/integrity/check.ts';
import { outcomeOf } from '../runtime/problems.ts';
import { stepBack } from '../runtime/workers.ts';
import { checkStudy } from './check-study.ts';

const tasks = { copySnapshot, verifyCopy, checkStudy, findBrokenJson };

export type FileTasks = typeof tasks;

stepBack();
const { task, paths }: { task: keyof FileTasks; paths: [string, never] } = workerData;
const run: (...given: typeof paths) => unknown = tasks[task];
parentPort?.postMessage(await outcomeOf(() => run(...paths)));
