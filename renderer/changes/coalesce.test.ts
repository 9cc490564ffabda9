import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { coalesce } from './coalesce.ts';

const page = Object.assign(new EventTarget(), { hidden: false });

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal('document', Object.assign(page, { hidden: false }));
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('a slow read under a stream of changes takes a quarter of the time, and sees the last', async () => {
  let changes = 0;
  const seen = [];
  const request = coalesce(() => {
    seen.push(changes);
    return new Promise((done) => setTimeout(done, 500));
  });
  while (changes < 100) {
    changes++;
    request();
    await vi.advanceTimersByTimeAsync(50);
  }
  await vi.runAllTimersAsync();
  expect(seen).toEqual([1, 40, 80, 100]);
});

test('nothing is read in a hidden page, and a failure does not stop later reads', async () => {
  const read = vi.fn().mockRejectedValue(new Error('down'));
  const request = coalesce(read);
  page.hidden = true;
  request();
  request();
  await vi.runAllTimersAsync();
  expect(read).not.toHaveBeenCalled();

  page.hidden = false;
  page.dispatchEvent(new Event('visibilitychange'));
  await vi.runAllTimersAsync();
  request();
  await vi.runAllTimersAsync();
  expect(read).toHaveBeenCalledTimes(2);
});
