/** Files that are being written, which must not outlast a failure or the process. */
import { rmSync } from 'node:fs';
import {
  BroadcastChannel,
  isMainThread,
  type MessagePort,
  receiveMessageOnPort,
} from 'node:worker_threads';

/** SQLite keeps these beside a file that it has open. */
const SUFFIXES = ['', '-journal', '-wal', '-shm'];

type Notice = [path: string, isUnfinished: boolean];

const unfinished = new Set<string>();
/** A worker that is stopped runs no `finally`, so it tells the main thread what it writes. */
const workers = new BroadcastChannel('unfinished files').unref();

function note([path, isUnfinished]: Notice): void {
  if (!isMainThread) workers.postMessage([path, isUnfinished]);
  else if (isUnfinished) unfinished.add(path);
  else unfinished.delete(path);
}

function remove(path: string): void {
  for (const suffix of SUFFIXES) {
    rmSync(path + suffix, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Whatever is at `path` when `work` ends, or when the process does, is removed. */
export async function withUnfinished<Result>(
  path: string,
  work: (path: string) => Promise<Result>,
): Promise<Result> {
  note([path, true]);
  try {
    return await work(path);
  } finally {
    remove(path);
    note([path, false]);
  }
}

/** For a process that is about to end. */
export function removeUnfinished(): void {
  // Node takes a channel here, though its types name only a port.
  const unread = () => receiveMessageOnPort(workers as unknown as MessagePort);
  for (let sent = unread(); sent; sent = unread()) note(sent.message);
  for (const path of unfinished) {
    try {
      remove(path);
    } catch (error) {
      console.error(error);
    }
  }
}

if (isMainThread) {
  workers.onmessage = ({ data }) => note(data);
  process.on('exit', removeUnfinished);
}
