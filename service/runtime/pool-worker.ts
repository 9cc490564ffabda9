/** What each thread of the pool runs. */
import { constants, getPriority, setPriority } from 'node:os';
import { ConcordError, type Outcome } from '../../core/util/errors.ts';
import { Snapshot } from '../../db/sqlite/snapshot.ts';
import { noteOpenInService } from '../../db/sqlite/study-connection.ts';
import { requireNoRemoval } from '../../db/study/unfinished-writes.ts';
import { keptSnapshot } from './kept-snapshot.ts';
import { outcomeOf } from './problems.ts';
import { type StudyTask, TaskControl, type TaskMessage, type TaskRequest } from './task.ts';
import { needsWholeImports, TASKS, type TaskName } from './tasks.ts';

const PROGRESS_INTERVAL_MS = 100;

/** Only on Linux does a thread have a priority of its own. Elsewhere the whole service would slow. */
function lowerPriority(): void {
  if (process.platform !== 'linux') return;
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}

function isStream(result: unknown): result is AsyncIterable<unknown> {
  return typeof result === 'object' && result !== null && Symbol.asyncIterator in result;
}

async function perform({ name, input, study, port }: TaskRequest, control: TaskControl) {
  const send = (message: TaskMessage) => port.postMessage(message);
  const signal = {
    get aborted() {
      return control.isCancelled;
    },
    throwIfAborted() {
      if (control.isCancelled) throw new ConcordError('unavailable', 'The task was cancelled.');
    },
  };
  let nextProgress = 0;
  function progress(done: number, total: number): void {
    if (done < total && performance.now() < nextProgress) return;
    nextProgress = performance.now() + PROGRESS_INTERVAL_MS;
    send({ progress: [done, total] });
  }

  // The types of `runTask` have matched the input, and the need for a study, to the name.
  const work = (await TASKS[name as TaskName].load()) as (
    input: unknown,
    task: Partial<StudyTask>,
  ) => unknown;
  if (!control.start()) return null;
  const isKept = TASKS[name as TaskName].lane === 'library';
  const db = study && (isKept ? keptSnapshot(study) : new Snapshot(study.path));
  try {
    db?.begin(signal.throwIfAborted);
    if (db && needsWholeImports(name as TaskName)) requireNoRemoval(db);
    const result = await work(input, { signal, progress, db, openingId: study?.openingId });
    if (!isStream(result)) return result;
    for await (const value of result) {
      control.takeRoom();
      signal.throwIfAborted();
      send({ value });
    }
    return null;
  } finally {
    if (isKept) db?.end();
    else db?.close();
  }
}

export default async function runRequest(request: TaskRequest): Promise<Outcome<unknown>> {
  if (request.isLowPriority) lowerPriority();
  noteOpenInService(request.openFiles);
  const outcome = await outcomeOf(() => perform(request, new TaskControl(request.control)));
  request.port.close();
  return outcome;
}
