import { type Figure, inSeconds } from './figures.ts';
import { libraryIsUsable, type Site } from './site.ts';
import { quantile, repeat } from './stopwatch.ts';

const LAUNCHES = 5;

export async function launching(site: Site): Promise<Figure[]> {
  const times = await repeat(LAUNCHES, () => {
    const start = performance.now();
    return site.inWindow(async (window) => {
      await libraryIsUsable(window);
      return performance.now() - start;
    });
  });
  return [inSeconds('Launch to a usable Library, median', quantile(times, 0.5), 1.5)];
}
