import type { Lane } from './lanes.ts';

/** Only the worker that runs a task loads its code. */
function task<Module, Name extends keyof Module>(
  lane: Lane,
  name: Name,
  from: () => Promise<Module>,
) {
  return { lane, load: async (): Promise<Module[Name]> => (await from())[name] };
}

/**
 * Everything that the pool can run. Each is a plain function of an input and a `Task`, or a
 * `StudyTask` if it reads a study. Its input and its result are copied between threads.
 */
export const TASKS = {
  'backups.copy': task('background', 'copyStudy', () => import('../backups/tasks.ts')),
  'backups.verify': task('background', 'verifyBackup', () => import('../backups/tasks.ts')),
  'backups.check': task('background', 'checkStudy', () => import('../backups/tasks.ts')),
  'backups.findBrokenJson': task('background', 'brokenJsonIn', () => import('../backups/tasks.ts')),

  'export.write': task('background', 'writeExport', () => import('../export/write-export.ts')),

  'import.read': task('import', 'readBatches', () => import('../import/batches.ts')),

  'packet.fill': task('background', 'fillPacket', () => import('../packets/fill-packet.ts')),
  'packet.countMasks': task('interactive', 'countMasks', () => import('../packets/count-masks.ts')),
  'packet.overview': task('interactive', 'overviewOf', () => import('../packets/overview.ts')),

  'publish.preview': task('interactive', 'previewBundle', () => import('../publish/bundle.ts')),
  'publish.write': task('background', 'writeBundle', () => import('../publish/bundle.ts')),
};

export type TaskName = keyof typeof TASKS;
