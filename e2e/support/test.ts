import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, chromium, expect, type Page } from '@playwright/test';
import type { Dispatch } from '../../core/contract/index.ts';
import { hasDisplay, installedElectron } from '../../scripts/launcher/electron.js';
import { findBrowser } from '../../scripts/launcher/window-tests.js';
import { Desktop, type DesktopOptions } from './desktop.ts';
import { startDisplay } from './display.ts';
import { watchForFaults } from './page-faults.ts';
import { launchServer, type Server } from './server.ts';

export { expect };

export const transports = ['ipc', 'http'] as const;

interface Fixtures {
  /** An empty folder for the test's own files. */
  folder: string;
  /** The CONCORD_HOME of everything that the test launches. */
  home: string;
  /** Uncaught errors and CSP violations. Any that a test leaves here fail it. */
  pageFaults: string[];
  /** Close one and launch another to restart the app on the same home. */
  launchDesktop(options?: DesktopOptions & { home?: string }): Promise<Desktop>;
  /** Runs `concord serve`. */
  launchServer(options?: { study?: string }): Promise<Server>;
  openBrowser(url: string): Promise<Page>;
  connectBy(transport: (typeof transports)[number]): Promise<Dispatch>;
}

/** Skips the test for lack of a program, except in CI, where that fails it. */
function need(program: string | null | undefined, name: string): string {
  const reason = `This test needs ${name}. "npm run e2e" sets that up, or says how to.`;
  base.skip(!program && !process.env.CI, reason);
  if (!program) throw new Error(reason);
  return program;
}

/** The launcher names it, or gives an empty name when it cannot run here. */
export function needElectron(): string {
  const electron = process.env.ELECTRON_EXEC_PATH ?? (hasDisplay() ? installedElectron() : null);
  return need(electron, 'Electron and a display');
}

const quietBrowserFlags = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export const test = base.extend<Fixtures, { display: undefined }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, provide) => {
      const { CONCORD_XVFB } = process.env;
      const stop = CONCORD_XVFB ? await startDisplay(CONCORD_XVFB) : undefined;
      await provide(undefined);
      stop?.();
    },
    { scope: 'worker', auto: true },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  folder: async ({}, provide) => {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'concord-e2e-')));
    await provide(folder);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  },

  home: ({ folder }, provide) => provide(join(folder, 'home')),

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  pageFaults: async ({}, provide) => {
    const faults: string[] = [];
    await provide(faults);
    expect(faults, 'uncaught errors and CSP violations').toEqual([]);
  },

  launchDesktop: async ({ home, pageFaults }, provide) => {
    const launched: Desktop[] = [];
    await provide(async (options = {}) => {
      const desktop = await Desktop.launch(needElectron(), options.home ?? home, options);
      launched.push(desktop);
      await watchForFaults(desktop.page, pageFaults);
      return desktop;
    });
    for (const desktop of launched) await desktop.close();
  },

  launchServer: async ({ home }, provide) => {
    const launched: Server[] = [];
    await provide(async ({ study } = {}) => {
      const server = await launchServer(study ? ['serve', study] : ['serve'], {
        CONCORD_HOME: home,
      });
      launched.push(server);
      return server;
    });
    for (const server of launched) await server.close();
  },

  openBrowser: async ({ pageFaults }, provide) => {
    const executablePath = need(findBrowser(), 'Chrome or Chromium');
    // With no locale, Chromium on Linux cannot handle a file name outside ASCII.
    const env = { ...process.env, LC_ALL: 'C.UTF-8' };
    const browser = await chromium.launch({ executablePath, env, args: quietBrowserFlags });
    await provide(async (url) => {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await watchForFaults(page, pageFaults);
      await page.goto(url);
      return page;
    });
    await browser.close();
  },

  connectBy: ({ launchDesktop, launchServer }, provide) =>
    provide(
      async (transport) =>
        (await (transport === 'ipc' ? launchDesktop() : launchServer())).dispatch,
    ),
});
