import { on } from 'node:events';
import { opendir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unwrap } from '../../core/util/errors.ts';
import { startWorker } from '../runtime/workers.ts';
import { type ReadRequest, readBatches } from './batches.ts';
import type { FromImportWorker } from './import-worker.ts';
import type { ReadyEntry } from './ready-entry.ts';

/** Less than this is read in about the time that a worker takes to start. */
export const SMALL_BYTES = 1_000_000;
const BATCHES_AHEAD = 16;
/** Left to itself, V8 would keep some 50 MB more for garbage, and read no faster. */
const LIMITS = { maxYoungGenerationSizeMb: 16 };

/**
 * An import's batches. A large one is read by a worker, since a table or one long record would
 * otherwise hold up every other call for seconds. It ends early once `signal` aborts.
 */
export async function* readAside(
  reading: ReadRequest,
  signal: AbortSignal,
): AsyncGenerator<ReadyEntry[]> {
  // The readers say what is wrong with a path that cannot be measured.
  if (!(await isLarge(reading.paths).catch(() => false))) return yield* readBatches(reading);
  const worker = startWorker(import.meta, 'import-worker', {
    workerData: reading,
    resourceLimits: LIMITS,
  });
  try {
    for (let batch = 0; batch < BATCHES_AHEAD; batch++) worker.postMessage(null);
    for await (const [message] of on(worker, 'message', { signal })) {
      const batch = unwrap(message as FromImportWorker);
      if (!batch) return;
      worker.postMessage(null);
      yield batch;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await worker.terminate();
  }
}

async function isLarge(paths: string[]): Promise<boolean> {
  let bytes = 0;
  const tips = async (file: string) => {
    bytes += (await stat(file)).size;
    return bytes > SMALL_BYTES;
  };
  for (const path of paths) {
    if (await tips(path)) return true;
    if (!(await stat(path)).isDirectory()) continue;
    for await (const entry of await opendir(path, { recursive: true })) {
      if (entry.isFile() && (await tips(join(entry.parentPath, entry.name)))) return true;
    }
  }
  return false;
}
