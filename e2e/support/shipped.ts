import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium, type Page } from '@playwright/test';
import { watchForFaults } from './page-faults.ts';
import { type Studio, writeLines } from './studio.ts';
import { test as base, expect } from './test.ts';

/**
 * Playwright's own launch needs Node's inspector, which a fuse turns off, so a shipped app is
 * driven through Chromium's port. Like Playwright, we do without the sandbox that some systems forbid.
 */
export const DRIVING_FLAGS = ['--remote-debugging-port=0', '--no-sandbox'];

interface ShippedApp {
  page: Page;
  /** Closes the window, and resolves to the exit status of the command. */
  quit(): Promise<number | null>;
}

function debuggingAddress(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let errors = '';
    child.stderr?.on('data', (text) => {
      errors += text;
      const [, address] = /DevTools listening on ws:\/\/(\S+?)\//.exec(errors) ?? [];
      if (address) resolve(`http://${address}`);
      if (errors.includes('to a browser instead')) reject(new Error(errors));
    });
    child.once('error', reject);
    child.once('close', () => reject(new Error(`The app did not start: ${errors}`)));
  });
}

async function attach(address: string): Promise<Page> {
  // Attaching to a window that has not begun to load can hang.
  await expect(async () => {
    const targets = await (await fetch(`${address}/json/list`)).json();
    expect(targets).toContainEqual(
      expect.objectContaining({ url: 'concord://app/', title: expect.stringContaining('Concord') }),
    );
  }).toPass({ intervals: [100], timeout: 60_000 });
  return (await chromium.connectOverCDP(address)).contexts()[0].pages()[0];
}

export const test = base.extend<{
  /** Runs a command that opens the studio with `DRIVING_FLAGS`. */
  launchShipped(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<ShippedApp>;
}>({
  launchShipped: async ({ folder, pageFaults }, provide) => {
    const stops: (() => Promise<unknown>)[] = [];
    await provide(async (command, args, env) => {
      const child = spawn(command, args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
      const exited = once(child, 'exit');
      stops.push(async () => child.kill() && exited);
      const page = await attach(await debuggingAddress(child));
      await watchForFaults(page, pageFaults);
      return {
        page,
        async quit() {
          await page.evaluate(() => void setTimeout(close, 50));
          return (await exited)[0];
        },
      };
    });
    for (const stop of stops) await stop();
  },
});

export const LOG_COUNT = 250;

export function writeLogs(folder: string): Promise<string> {
  const logs = Array.from({ length: LOG_COUNT }, (_, order) => ({
    run: 'returns-desk',
    task: `order-${order}`,
    steps: [
      { role: 'user', text: `Refund order ${order}.` },
      { role: 'assistant', text: 'Done.' },
    ],
  }));
  return writeLines(folder, 'logs.jsonl', logs);
}

/**
 * Uses what is loaded from a file of its own: Monaco, and the pool's tasks.
 * The first rater is at their first item. By hand, kappa = (.75 - .5) / (1 - .5) = .5.
 */
export async function labelAndReport(studio: Studio): Promise<void> {
  const { page } = studio;
  const label = async (keys: string) => {
    for (const [index, key] of [...keys].entries()) {
      await expect(studio.progress).toHaveText(`${index} of ${LOG_COUNT} labelled`);
      await studio.press(key, 'Enter');
    }
  };
  await studio.press('g');
  await expect(page.locator('.monaco-editor')).toContainText('"steps"');
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  await studio.press('Escape');

  await label('uuss');
  await page.getByTitle('Switch rater').click();
  await studio.giveName('grace');
  await label('usss');
  await studio.show('Reports');
  await expect(page.getByRole('row', { name: /Cohen’s kappa/ }).first()).toContainText('.50');
  await studio.run('Back up now');
  await expect(page.getByText('Backed up, with 8 labels.')).toBeVisible();
}
