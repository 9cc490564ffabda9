/**
 * Times the reader in the real window. Build first; on Linux with no display, run under xvfb-run.
 * "Open" runs from the key that opens a Library row until the frame that shows its transcript.
 */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { createClient } from '../core/contract/client.ts';
import { followImport } from '../core/import/follow.ts';
import { Desktop } from '../e2e/support/desktop.ts';
import { Studio, writeLines } from '../e2e/support/studio.ts';
import { installedElectron } from '../scripts/launcher/electron.js';
import { createService } from '../service/index.ts';

const RUNS = 5;
const MB = 1_000_000;

const times = <Item>(length: number, make: (n: number) => Item) =>
  Array.from({ length }, (_, n) => make(n));
const called = (result: string, n = 0) => ({
  role: 'assistant',
  text: `I will **check** order \`${n}\` before I change it.`,
  toolCalls: [{ name: 'get_order', arguments: { id: n, fields: 'all' }, result }],
});
const filled = (text: string) => text.repeat((10 * MB) / text.length);

const CASES = {
  '10 steps': times(10, (n) => called('done', n)),
  '5,000 steps': times(5000, (n) =>
    called(JSON.stringify({ id: n, status: 'shipped', note: 'Left at the door.' }), n),
  ),
  '10 MB of lines': [
    called(filled('2031-01-01 12:00:00 INFO the order was checked and found in good state\n')),
  ],
  '10 MB of short lines': [called(filled('y\n'))],
  '10 MB in one line': [called(filled('0123456789'))],
  '100,000 JSON fields, 10 MB': [
    called(
      JSON.stringify(
        Object.fromEntries(times(100_000, (n) => [`field_${n}`, 'some order text '.repeat(5)])),
      ),
    ),
  ],
};

/** The page's scripts are text, because this folder is compiled without the DOM's types. */
const FRAME = 'new Promise((done) => requestAnimationFrame(() => setTimeout(done)))';

function timeOpening(page: Page): Promise<number> {
  return page.evaluate(`(async () => {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    do await ${FRAME}; while (!document.querySelector('.transcript .passage'));
    return performance.now() - start;
  })()`);
}

/** The time of each frame while scrolling 100 pixels a frame, from the middle. */
function timeScrolling(page: Page): Promise<number[]> {
  return page.evaluate(`(async () => {
    const transcript = document.querySelector('.transcript');
    transcript.scrollTop = transcript.scrollHeight / 2;
    const stamps = [];
    while (stamps.length < 250) {
      stamps.push(await new Promise(requestAnimationFrame));
      transcript.scrollTop += 100;
    }
    return stamps.slice(10).map((stamp, n) => stamp - stamps[n + 9]);
  })()`);
}

async function timeFinding(page: Page): Promise<number> {
  await page.keyboard.press('/');
  return page.evaluate(`(async () => {
    const start = performance.now();
    document.execCommand('insertText', false, 'order');
    do await ${FRAME}; while (!document.querySelector('[data-testid=find-count]').textContent);
    return performance.now() - start;
  })()`);
}

function quantile(values: number[], share: number): number {
  return Math.round(
    values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN,
  );
}

async function measure(electron: string, steps: unknown[]) {
  const folder = await mkdtemp(join(tmpdir(), 'concord-bench-'));
  const study = join(folder, 'bench.concord');
  const home = join(folder, 'home');
  const service = createService({ home });
  const call = createClient(service.dispatch);
  const paths = [await writeLines(folder, 'log.jsonl', [{ run: 'run', task: 'task', steps }])];
  await call('study.open', { study, createIfMissing: true });
  await followImport(call, (await call('import.start', { study, paths })).job);
  await call('preferences.set', { rater: 'bench' });
  await service.close();

  const desktop = await Desktop.launch(electron, home, { study });
  try {
    const { page } = desktop;
    await new Studio(page).show('Library');

    // Unlike the clock, the page's own processor time is little changed by other programs.
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const busyMs = async () => {
      const { metrics } = await devtools.send('Performance.getMetrics');
      return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
    };
    const opening: number[] = [];
    const busy: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      if (run > 0) await page.keyboard.press('Escape');
      await page.getByRole('row').nth(1).getByText('task').waitFor();
      await page.waitForTimeout(500);
      const before = await busyMs();
      opening.push(await timeOpening(page));
      busy.push((await busyMs()) - before);
    }
    const frames = await timeScrolling(page);
    return {
      'first open ms': Math.round(opening[0] ?? Number.NaN),
      'median open ms': quantile(opening, 0.5),
      'of which page CPU': quantile(busy, 0.5),
      'median frame ms': quantile(frames, 0.5),
      '95th percentile frame ms': quantile(frames, 0.95),
      'find ms': Math.round(await timeFinding(page)),
    };
  } finally {
    await desktop.close();
    await rm(folder, { recursive: true, force: true });
  }
}

const electron = process.env.ELECTRON_EXEC_PATH ?? installedElectron();
if (!electron) throw new Error('Electron is not installed. "npm start" installs it.');
const results: Record<string, unknown> = {};
for (const [name, steps] of Object.entries(CASES)) {
  if (name.includes(process.argv[2] ?? '')) results[name] = await measure(electron, steps);
}
console.table(results);
