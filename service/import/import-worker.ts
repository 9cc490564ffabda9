import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import type { Outcome } from '../../core/util/errors.ts';
import { outcomeOf } from '../runtime/problems.ts';
import { stepBack } from '../runtime/workers.ts';
import { readBatches } from './batches.ts';
import type { ReadyEntry } from './ready-entry.ts';

/** A null value marks the end. */
export type FromImportWorker = Outcome<ReadyEntry[] | null>;

stepBack();
if (!parentPort) throw new Error('this module runs only as a worker');
const port = parentPort;
const send = (message: FromImportWorker) => port.postMessage(message);

// Each message asks for one batch, so reading never runs far ahead of storing.
const requests = on(port, 'message');
const ending = await outcomeOf(async () => {
  for await (const batch of readBatches(workerData)) {
    await requests.next();
    send({ ok: true, value: batch });
  }
  return null;
});
send(ending);
