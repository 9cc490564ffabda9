import { messageOf } from '../../core/util/errors.ts';
import { useApp } from '../app/store.ts';
import { call } from '../client.ts';

/** By file, the fields that the service has not yet confirmed. An entry is replaced, never changed. */
const unsaved = new Map<string, Record<string, unknown>>();
let writing: Promise<void> | null = null;
let timer: ReturnType<typeof setTimeout> | undefined;

async function writeAll(): Promise<void> {
  try {
    for (let [next] = unsaved; next; [next] = unsaved) {
      const [file, changes] = next;
      await call('drafts.write', { file, changes });
      if (unsaved.get(file) === changes) unsaved.delete(file);
    }
  } catch (error) {
    const text = `Your draft is not saved yet. ${messageOf(error)}`;
    useApp.setState({ notice: { text, isError: true } });
  } finally {
    writing = null;
  }
}

/** One write at a time, and always of the newest values. Whatever fails goes with the next. */
export async function saveFields(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  if (unsaved.size > 0) writing ??= writeAll();
  await writing;
}

export function saveField(file: string, key: string, value: unknown, delayMs: number): void {
  unsaved.set(file, { ...unsaved.get(file), [key]: value });
  if (delayMs === 0) void saveFields();
  else timer ??= setTimeout(saveFields, delayMs);
}

// A page that is closing cannot wait for an earlier write, which the browser may also abort.
window.addEventListener('pagehide', () => {
  for (const [file, changes] of unsaved) call('drafts.write', { file, changes }).catch(() => {});
});
