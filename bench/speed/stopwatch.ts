import type { Page } from '@playwright/test';

/** Runs in the page before the input, and returns the test of whether its result is on screen. */
export type Expectation = () => () => boolean;

/** Runs in the page. A message posted during a frame arrives once that frame has been painted. */
function watch(isShown: () => boolean): Promise<number> {
  let start: number | undefined;
  const listeners = new AbortController();
  const options = { capture: true, signal: listeners.signal };
  for (const input of ['keydown', 'pointerdown']) {
    window.addEventListener(input, ({ timeStamp }) => (start ??= timeStamp), options);
  }
  return new Promise((resolve) => {
    const finish = () => {
      observer.disconnect();
      listeners.abort();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - (start ?? Number.NaN));
      port2.postMessage(null);
    };
    const observer = new MutationObserver(() => {
      if (isShown()) requestAnimationFrame(() => isShown() && finish());
    });
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    observer.observe(document, everything);
  });
}

/** Milliseconds from the system's stamp on a real key press or click to the frame with its result. */
export async function timeToPaint(
  page: Page,
  input: () => Promise<unknown>,
  expectation: Expectation,
): Promise<number> {
  const watching = await page.evaluateHandle<{ time: Promise<number> }>(
    `({ time: (${watch})((${expectation})()) })`,
  );
  await input();
  return (await page.waitForFunction(({ time }) => time, watching)).jsonValue();
}

export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** By nearest rank, so it is always one of the times measured. */
export function quantile(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1] ?? Number.NaN;
}

export async function repeat<Result>(count: number, work: (turn: number) => Promise<Result>) {
  const results: Result[] = [];
  for (let turn = 0; turn < count; turn++) results.push(await work(turn));
  return results;
}
