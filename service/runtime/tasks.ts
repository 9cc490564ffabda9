import type { Lane } from './lanes.ts';

const task = <Work>(lane: Lane, load: () => Promise<Work>) => ({ lane, load });

/**
 * Everything that the pool can run. Each is a plain function of an input and a `Task`, or a
 * `StudyTask` if it reads a study. Its input and its result are copied between threads.
 */
export const TASKS = {
  'backups.copy': task('background', async () => (await backups()).copyStudy),
  'backups.verify': task('background', async () => (await backups()).verifyBackup),
  'backups.check': task('background', async () => (await backups()).checkStudy),
  'backups.findBrokenJson': task('background', async () => (await backups()).findBrokenJsonIn),

  'import.read': task('import', async () => (await import('../import/batches.ts')).readBatches),
};

const backups = () => import('../backups/tasks.ts');

export type TaskName = keyof typeof TASKS;
