import { type Figure, inSeconds } from './figures.ts';
import { libraryIsUsable, type Site } from './site.ts';
import { quantile, repeat, timeToPaint } from './stopwatch.ts';

const REPORTS = 3;

/** Each is the first after a launch, so nothing is cached and the worker has yet to start. */
export async function timeFirstReport(site: Site): Promise<number> {
  const times = await repeat(REPORTS, async () => {
    await site.prepare();
    return site.inWindow(async (window) => {
      await libraryIsUsable(window);
      return timeToPaint(
        window.page,
        () => window.studio.show('Reports'),
        () => () => document.querySelector('.report-scroller') !== null,
      );
    });
  });
  return quantile(times, 0.5);
}

export async function reporting(site: Site): Promise<Figure[]> {
  return [inSeconds('Whole report, with 2 judges too, median', await timeFirstReport(site))];
}
