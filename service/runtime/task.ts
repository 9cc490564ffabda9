/** What the service's thread and a worker of the pool both know about a task. */
import type { MessagePort } from 'node:worker_threads';
import type { Connection } from '../../db/sqlite/connection.ts';

export type OnProgress = (done: number, total: number) => void;

/** What a task is given beside its input. */
export interface Task {
  /** Unlike an `AbortSignal`, it also changes while the task's thread is busy. */
  signal: Pick<AbortSignal, 'aborted' | 'throwIfAborted'>;
  /** Cheap enough to call for each row. */
  progress: OnProgress;
}

export interface StudyTask extends Task {
  /** Read-only, and as of one moment. Every query throws once the task has been cancelled. */
  db: Connection;
  /** Differs each time that a study is opened, so a cache keyed by it cannot outlast a restore. */
  openingId: string;
}

export function* withProgress<Item>(items: Item[], progress: OnProgress): Generator<Item> {
  for (const [done, item] of items.entries()) {
    yield item;
    progress(done + 1, items.length);
  }
}

export interface TaskRequest {
  name: string;
  input: unknown;
  study: { path: string; openingId: string } | undefined;
  /** The files that the service has open as studies. */
  openFiles: string[];
  isLowPriority: boolean;
  /** The memory of a `TaskControl`. */
  control: SharedArrayBuffer;
  /** For `TaskMessage`s. The worker closes it when the task ends. */
  port: MessagePort;
}

export type TaskMessage = { progress: Parameters<OnProgress> } | { value: unknown };

/** How many values a task may yield before the first is taken. */
const VALUES_AHEAD = 16;
const [STATE, ROOM] = [0, 1];
const [QUEUED, RUNNING, CANCELLED] = [0, 1, 2];

/** One task's state, in shared memory, because a busy thread receives no messages. */
export class TaskControl {
  readonly memory: SharedArrayBuffer;
  private readonly cells: Int32Array;

  constructor(memory = new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)) {
    this.memory = memory;
    this.cells = new Int32Array(memory);
  }

  get isCancelled(): boolean {
    return Atomics.load(this.cells, STATE) === CANCELLED;
  }

  /** Returns false if the task was cancelled first. */
  start(): boolean {
    this.makeRoom(VALUES_AHEAD);
    return Atomics.compareExchange(this.cells, STATE, QUEUED, RUNNING) === QUEUED;
  }

  /** Returns true if the task had not started, and so never will. */
  cancel(): boolean {
    const wasQueued = Atomics.exchange(this.cells, STATE, CANCELLED) === QUEUED;
    this.makeRoom(1);
    return wasQueued;
  }

  makeRoom(values: number): void {
    Atomics.add(this.cells, ROOM, values);
    Atomics.notify(this.cells, ROOM);
  }

  /** Blocks the worker until it may send another value, or is cancelled. */
  takeRoom(): void {
    Atomics.wait(this.cells, ROOM, 0);
    Atomics.sub(this.cells, ROOM, 1);
  }
}
