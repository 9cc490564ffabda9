import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { build, type Rolldown } from 'vite';
import type { Host } from '../../core/contract/host.ts';
import { root } from '../../scripts/launcher/folders.js';
import { dropFiles } from './drop.ts';

declare global {
  /** Set by `exposeHost`. */
  var host: Host<DataTransfer>;
}

/** Gives the page a second `Host`, as the global `host`, so that tests can call it with no screen. */
export async function exposeHost(page: Page): Promise<void> {
  const entry = join(root, 'renderer/host/index.ts');
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'silent',
    build: { write: false, lib: { entry, name: 'exported', formats: ['iife'] } },
  })) as [Rolldown.RolldownOutput];
  await page.evaluate(`(() => { ${output[0].code}; globalThis.host = exported.host; })()`);
}

/** Drops files past the screen's own handlers, and gives the paths that the host makes of them. */
export async function dropOnHost(page: Page, ...paths: string[]): Promise<string[]> {
  const drop = await page.evaluateHandle(() => ({
    paths: new Promise<string[]>((resolve) => {
      for (const type of ['dragenter', 'dragover', 'drop'] as const) {
        const take = (event: DragEvent) => {
          event.preventDefault();
          event.stopImmediatePropagation();
          if (type === 'drop' && event.dataTransfer) resolve(host.receiveDrop(event.dataTransfer));
        };
        addEventListener(type, take, { capture: true });
      }
    }),
  }));
  await dropFiles(page, ...paths);
  return drop.evaluate(({ paths }) => paths);
}
