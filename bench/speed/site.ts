import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { createClient } from '../../core/contract/client.ts';
import type { Client } from '../../core/contract/index.ts';
import { waitForJob } from '../../core/jobs/job.ts';
import { lastKey } from '../../db/items/items.ts';
import { lastIndexed } from '../../db/query/search.ts';
import { openReader } from '../../db/sqlite/open.ts';
import { Desktop } from '../../e2e/support/desktop.ts';
import { Studio } from '../../e2e/support/studio.ts';
import { createService } from '../../service/index.ts';
import type { Expectation } from './stopwatch.ts';

export const RATER = 'bench';

export interface Window {
  desktop: Desktop;
  page: Desktop['page'];
  studio: Studio;
  call: Client;
}

/** One study of the benchmark, and the folder that holds it with its inputs. */
export class Site {
  readonly electron: string;
  readonly folder: string;
  readonly size: number;
  readonly study: string;
  readonly home: string;

  constructor(electron: string, folder: string, size: number) {
    this.electron = electron;
    this.folder = folder;
    this.size = size;
    this.study = join(folder, 'bench.concord');
    this.home = join(folder, 'home');
  }

  /** Makes the study if need be, and has the next launch show its Library, with no search or filter. */
  async prepare(): Promise<void> {
    const service = createService({ home: this.home });
    const call = createClient(service.dispatch);
    await call('study.open', { study: this.study, createIfMissing: true });
    await call('study.update', { study: this.study, mode: 'blind-then-reveal' });
    await call('preferences.set', { rater: RATER, resume: null });
    await service.close();
    await rm(join(this.home, 'drafts'), { recursive: true, force: true });
  }

  /** Launches the app on the study, and quits it afterwards. */
  async inWindow<Result>(work: (window: Window) => Promise<Result>): Promise<Result> {
    const desktop = await Desktop.launch(this.electron, this.home, { study: this.study });
    const { page } = desktop;
    page.setDefaultTimeout(30_000 + 2 * this.size);
    try {
      return await work({
        desktop,
        page,
        studio: new Studio(page),
        call: createClient(desktop.dispatch),
      });
    } finally {
      await desktop.close();
    }
  }

  isIndexed(): boolean {
    const db = openReader(this.study);
    const isIndexed = lastIndexed(db) >= lastKey(db);
    db.close();
    return isIndexed;
  }

  async indexIsBuilt(): Promise<void> {
    while (!this.isIndexed()) await pause(200);
  }

  async importWhole(call: Client, path: string): Promise<void> {
    const job = await call('import.start', { study: this.study, paths: [path] });
    const ending = await waitForJob(call, job);
    if (ending.state !== 'finished' || ending.result.rejected.length > 0) {
      throw new Error(`${path} did not import whole.`);
    }
  }
}

/** The Library shows its rows and every count beside them. */
export const usableLibrary: Expectation = () => () =>
  document.querySelector('.library-table td:not(.pick)') !== null &&
  document.querySelector('.library [aria-busy=true]') === null;

export async function libraryIsUsable({ page }: Window): Promise<void> {
  await page.waitForFunction(usableLibrary());
}
