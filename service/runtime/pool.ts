/**
 * Runs the tasks of `tasks.ts` off the service's thread.
 *
 * A cancelled task is asked to stop, and as a rule its thread is not killed. So it cleans up after
 * itself, the thread keeps its caches, and a call settles only when its task has closed every file.
 */
import { on } from 'node:events';
import { extname, join } from 'node:path';
import { MessageChannel, SHARE_ENV } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { ConcordError, type Outcome, unwrap } from '../../core/util/errors.ts';
import { listOpenFiles, type StudyConnection } from '../../db/sqlite/study-connection.ts';
import { LANES, type Lane, type LaneSettings } from './lanes.ts';
import {
  type OnProgress,
  type Task,
  TaskControl,
  type TaskMessage,
  type TaskRequest,
} from './task.ts';
import { TASKS, type TaskName } from './tasks.ts';

type Work<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]['load']>>;
type TaskInput<Name extends TaskName> = Parameters<Work<Name>>[0];
type TaskResult<Name extends TaskName> = Awaited<ReturnType<Work<Name>>>;
type Yielded<Name extends TaskName> =
  ReturnType<Work<Name>> extends AsyncIterable<infer Value> ? Value : never;

/** How any long operation is cancelled and followed. */
export interface WorkOptions {
  /** Unless the work had already finished, the call then rejects with the signal's reason. */
  signal?: AbortSignal;
  progress?: OnProgress;
}

interface TaskOptions extends WorkOptions {
  /** The study that the task reads. Closing it cancels the task. */
  db?: StudyConnection;
}

type OptionsOf<Name extends TaskName> =
  Work<Name> extends (input: never, task: Task) => unknown
    ? TaskOptions
    : TaskOptions & { db: StudyConnection };

type Pool = Piscina<TaskRequest, Outcome<unknown>>;

const pools = new Map<Lane, Promise<Pool>>();
const running = new Set<{ db?: StudyConnection; stop(reason: unknown): Promise<unknown> }>();
/** The studies that the `library` lane may have a connection to between tasks. */
const keptOpen = new WeakSet<StudyConnection>();

/** An idle thread does not keep the process from exiting. */
async function startPool(lane: Lane): Promise<Pool> {
  const { Piscina } = await import('piscina');
  const { threads, tasksPerThread = 1, idleSeconds, youngMegabytes }: LaneSettings = LANES[lane];
  const pool: Pool = new Piscina({
    // The source runs as it is, and the build puts every file in one folder.
    filename: join(import.meta.dirname, `pool-worker${extname(import.meta.filename)}`),
    minThreads: 0,
    maxThreads: threads,
    concurrentTasksPerWorker: tasksPerThread,
    idleTimeout: idleSeconds * 1000,
    resourceLimits: { maxYoungGenerationSizeMb: youngMegabytes },
    env: SHARE_ENV,
    // Otherwise an idle thread blocks, and neither collects its garbage nor expires its caches.
    atomics: 'disabled',
    recordTiming: false,
  });
  // A thread could not start. Destroying the pool fails the tasks that would wait for ever.
  return pool.on('error', (error) => {
    console.error(error);
    pools.delete(lane);
    void pool.destroy();
  });
}

async function submit(lane: Lane, request: TaskRequest, cancel: AbortSignal) {
  const { isKilledOnCancel }: LaneSettings = LANES[lane];
  // A thread that has a study open must close it first.
  const signal = isKilledOnCancel && !request.study ? cancel : null;
  const pool = pools.get(lane) ?? startPool(lane);
  pools.set(lane, pool);
  return (await pool).run(request, { transferList: [request.port], signal });
}

/** Yields what the task yields, and returns its result. */
async function* execute(
  name: TaskName,
  input: unknown,
  { db, signal, progress }: TaskOptions,
): AsyncGenerator<unknown, unknown> {
  signal?.throwIfAborted();
  db?.requireOpen();
  const { lane } = TASKS[name];
  if (db && lane === 'library') keptOpen.add(db);
  const control = new TaskControl();
  const { port1: inbox, port2: port } = new MessageChannel();
  const messages = on(inbox, 'message', { close: ['close'] }) as AsyncIterable<[TaskMessage]>;
  const ending = Promise.withResolvers<Outcome<unknown>>();
  const ended = ending.promise.catch(() => inbox.close());
  const cancellation = new AbortController();
  const task = {
    db,
    stop(reason: unknown) {
      cancellation.abort(reason);
      if (control.cancel()) ending.reject(reason);
      return ended;
    },
  };
  const onAbort = () => task.stop(signal?.reason);
  signal?.addEventListener('abort', onAbort);
  running.add(task);
  const request = {
    name,
    input,
    study: db && { path: db.path, openingId: db.openingId },
    openFiles: listOpenFiles(),
    isLowPriority: LANES[lane].isLowPriority,
    control: control.memory,
    port,
  };
  submit(lane, request, cancellation.signal).then(ending.resolve, ending.reject);

  try {
    for await (const [message] of messages) {
      if ('progress' in message) progress?.(...message.progress);
      else {
        cancellation.signal.throwIfAborted();
        control.makeRoom(1);
        yield message.value;
      }
    }
    const outcome = await ending.promise;
    // The worker found the study by its path, which must still lead to the same file.
    db?.requireOpen();
    return unwrap(outcome);
  } catch (error) {
    throw cancellation.signal.aborted ? cancellation.signal.reason : error;
  } finally {
    signal?.removeEventListener('abort', onAbort);
    await task.stop(null);
    running.delete(task);
    inbox.close();
  }
}

export async function runTask<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  options: OptionsOf<Name>,
): Promise<TaskResult<Name>> {
  const { value } = await execute(name, input, options).next();
  return value as TaskResult<Name>;
}

/** For a task that is an async generator. It runs only a little ahead, and stops with the loop. */
export function streamTask<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  options: OptionsOf<Name>,
): AsyncIterable<Yielded<Name>> {
  return execute(name, input, options) as AsyncIterable<Yielded<Name>>;
}

/** Resolves once no worker has the study open. */
export async function stopTasksOf(db: StudyConnection): Promise<void> {
  const reason = new ConcordError('unavailable', 'The study was closed first.');
  // Another call may start a task meanwhile.
  for (let left = tasksOf(db); left.length > 0; left = tasksOf(db)) {
    await Promise.all(left.map((task) => task.stop(reason)));
    for (const task of left) running.delete(task);
  }
  if (keptOpen.delete(db)) await runTask('library.close', db.openingId, {});
}

const tasksOf = (db: StudyConnection) => [...running].filter((task) => task.db === db);
