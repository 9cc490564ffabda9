import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { dropFiles } from '../../e2e/support/drop.ts';
import { parseAndInsert } from './bare-import.ts';
import { type Figure, inSeconds } from './figures.ts';
import { writeLogs, writeRatings } from './seeded-logs.ts';
import { libraryIsUsable, type Site, type Window } from './site.ts';
import { quantile, repeat, timeOf, timeToPaint } from './stopwatch.ts';

const ITEMS_IN_A_TABLE = 100_000;

const megabytes = (name: string, bytes: number, target?: number): Figure => ({
  name,
  value: bytes / 1e6,
  unit: 'MB',
  target,
});

/** The service's process does all of an import, in two threads. */
async function usageOf({ desktop }: Window) {
  const service = await desktop.app.evaluate(({ app }) =>
    app.getAppMetrics().find(({ name }) => name === 'Concord service'),
  );
  return {
    peakBytes: 1024 * (service?.memory.peakWorkingSetSize ?? Number.NaN),
    processorMs: 1000 * (service?.cpu.cumulativeCPUUsage ?? Number.NaN),
  };
}

async function timeImport({ page }: Window, path: string): Promise<number> {
  await dropFiles(page, path);
  const dialog = page.getByRole('dialog');
  const time = await timeToPaint(
    page,
    () => dialog.getByRole('button', { name: 'Import', exact: true }).click(),
    () => () =>
      [...document.querySelectorAll('footer button')].some((button) =>
        button.textContent.startsWith('Done'),
      ),
  );
  await dialog.getByRole('button', { name: 'Done' }).click();
  return time;
}

/** A table is read whole, so a very large study's ratings come in several. */
async function timeRatings({ folder, size }: Site, window: Window): Promise<number> {
  const path = join(folder, 'ratings.csv');
  let time = 0;
  for (let first = 0; first < size; first += ITEMS_IN_A_TABLE) {
    writeRatings(path, Math.min(ITEMS_IN_A_TABLE, size - first), first);
    time += await timeImport(window, path);
  }
  rmSync(path);
  return time;
}

/** Fills the study that every other figure is measured on. */
export async function importing(site: Site): Promise<Figure[]> {
  const { folder, size, study } = site;
  const logs = writeLogs(join(folder, 'logs.jsonl'), size);
  const bareTimes = await repeat(3, async () => {
    const time = await timeOf(() => parseAndInsert(logs, join(folder, 'bare.db')));
    rmSync(join(folder, 'bare.db'));
    return time;
  });
  const bare = quantile(bareTimes, 0.5);

  const figures = await site.inWindow(async (window): Promise<Figure[]> => {
    await window.page.locator('.library').waitFor();
    const time = await timeImport(window, logs);
    const { peakBytes, processorMs } = await usageOf(window);
    await libraryIsUsable(window);
    const indexing = await timeOf(() => site.indexIsBuilt());
    const rating = await timeRatings(site, window);
    const { trajectories, raters } = await window.call('study.get', { study });
    if (trajectories !== size || raters.some(({ labels }) => labels !== size)) {
      throw new Error('The study did not import whole.');
    }
    return [
      inSeconds('A bare parse and insert', bare),
      inSeconds('Import, until labeling can start on all of it', time),
      { name: 'Import, against the bare insert', value: time / bare, unit: '×', target: 4 },
      megabytes('Import, peak memory of the service', peakBytes, 400),
      inSeconds('Import, processor time of the service', processorMs),
      inSeconds('The search index, afterwards in the background', indexing),
      inSeconds('Import of 7 ratings for each, from CSV', rating),
      megabytes('The same, peak memory of the service', (await usageOf(window)).peakBytes),
    ];
  });
  const sizes = [
    megabytes('Size of the logs', statSync(logs).size),
    megabytes('Size of the study, with ratings and index', statSync(study).size),
  ];
  rmSync(logs);
  return [...figures, ...sizes];
}
