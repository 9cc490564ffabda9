import { type Figure, inSeconds } from './figures.ts';
import { libraryIsUsable, type Site } from './site.ts';
import { quantile, repeat, timeToPaint } from './stopwatch.ts';

const REPORTS = 3;

/**
 * Until the first page is on screen, and until every page has been built. Each is the first after a
 * launch, so nothing is cached and the worker has yet to start.
 */
export async function timeFirstReport(site: Site): Promise<{ page: number; whole: number }> {
  const times = await repeat(REPORTS, async () => {
    await site.prepare();
    return site.inWindow(async (window) => {
      await libraryIsUsable(window);
      const page = await timeToPaint(
        window.page,
        () => window.studio.show('Reports'),
        () => () => document.querySelector('.report-scroller') !== null,
      );
      const began = performance.now();
      await window.call('report.build', { study: site.study });
      return { page, whole: page + performance.now() - began };
    });
  });
  const median = (of: 'page' | 'whole') =>
    quantile(
      times.map((each) => each[of]),
      0.5,
    );
  return { page: median('page'), whole: median('whole') };
}

export async function reporting(site: Site): Promise<Figure[]> {
  const { page, whole } = await timeFirstReport(site);
  return [
    inSeconds('Whole report, with 2 judges too, median', whole),
    inSeconds('Its first page, median', page),
  ];
}
