import { rmSync } from 'node:fs';
import { writeLines } from '../../e2e/support/studio.ts';
import { type Figure, inMs } from './figures.ts';
import { trajectory } from './seeded-logs.ts';
import { libraryIsUsable, type Site, type Window } from './site.ts';
import { quantile, repeat, timeToPaint } from './stopwatch.ts';

const FILE = 'giants.jsonl';
const OPENINGS = 9;
const STEPS = 5000;
const LINE = '2031-01-01 12:00:00 INFO the order was checked and found in good state\n';

/** The run's name puts these at the top of the Library, in this order. */
function giants() {
  const result = LINE.repeat(10_000_000 / LINE.length);
  const dump = { steps: [{ role: 'assistant', toolCalls: [{ name: 'read_log', result }] }] };
  const long = Array.from({ length: OPENINGS }, (_, index) => trajectory(index, STEPS - 2));
  return [...long, dump].map((log, index) => ({ ...log, run: 'giants', task: `giant-${index}` }));
}

/** Opens the highlighted row, and afterwards highlights the next. */
async function timeOpening(window: Window, meanwhile = async () => {}): Promise<number> {
  const { page } = window;
  await libraryIsUsable(window);
  await page.waitForTimeout(300);
  const time = await timeToPaint(
    page,
    () => page.keyboard.press('Enter'),
    () => () => document.querySelector('.transcript .passage') !== null,
  );
  await meanwhile();
  await page.keyboard.press('Escape');
  await libraryIsUsable(window);
  await page.keyboard.press('j');
  return time;
}

/** The time of each frame while scrolling 100 pixels a frame, from the middle. */
function timeFrames({ page }: Window): Promise<number[]> {
  return page.locator('.transcript').evaluate(async (transcript) => {
    transcript.scrollTop = transcript.scrollHeight / 2;
    const stamps: number[] = [];
    while (stamps.length < 120) {
      stamps.push(await new Promise(requestAnimationFrame));
      transcript.scrollTop += 100;
    }
    return stamps.slice(1).map((stamp, frame) => stamp - (stamps[frame] ?? 0));
  });
}

/** The parts that follow are about trajectories of the usual size. */
async function removeGiants({ study }: Site, { call }: Window): Promise<void> {
  for (const { key, name } of await call('import.list', { study })) {
    if (name === FILE) await call('import.remove', { study, key });
  }
}

export async function reading(site: Site): Promise<Figure[]> {
  const path = await writeLines(site.folder, FILE, giants());
  await site.inWindow(({ call }) => site.importWhole(call, path));
  rmSync(path);
  return site.inWindow(async (window) => {
    await libraryIsUsable(window);
    await site.indexIsBuilt();
    const times = await repeat(OPENINGS - 1, () => timeOpening(window));
    const frames: number[] = [];
    times.push(
      await timeOpening(window, async () => void frames.push(...(await timeFrames(window)))),
    );
    const dump = await timeOpening(window);
    await removeGiants(site, window);
    return [
      inMs('Open a 5,000-step trajectory, median', quantile(times, 0.5), 150),
      inMs('The same, the first after a launch', times[0] ?? Number.NaN),
      inMs('A frame while scrolling it, p95', quantile(frames, 0.95)),
      inMs('Open a trajectory with one 10 MB result', dump),
    ];
  });
}
