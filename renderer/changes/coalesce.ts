const LEAST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 10_000;
/** Pausing three times as long as a read took leaves the service free for most of the time. */
const PAUSE_PER_MS_OF_WORK = 3;

function whenVisible(): Promise<unknown> | undefined {
  if (!document.hidden) return undefined;
  return new Promise((shown) =>
    document.addEventListener('visibilitychange', shown, { once: true }),
  );
}

/**
 * Returns a function that asks for `read` to run. The first request runs it at once, and any number
 * that come meanwhile run it once more, after a pause. It never runs in a hidden page, since a read
 * can record that the person has seen a label or verdict.
 */
export function coalesce(read: () => Promise<unknown>): () => void {
  let isWanted = false;
  let isRunning = false;

  async function run(): Promise<void> {
    isRunning = true;
    while (isWanted) {
      await whenVisible();
      isWanted = false;
      const began = performance.now();
      // This runs in the background. The user's next call will meet the same fault, and report it.
      await read().catch(() => {});
      const pause = (performance.now() - began) * PAUSE_PER_MS_OF_WORK;
      await new Promise((resume) =>
        setTimeout(resume, Math.min(Math.max(pause, LEAST_PAUSE_MS), LONGEST_PAUSE_MS)),
      );
    }
    isRunning = false;
  }

  return () => {
    isWanted = true;
    if (!isRunning) void run();
  };
}
