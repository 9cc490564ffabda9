import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { ConcordError, messageOf } from '../core/util/errors.ts';
import {
  electronEnvironment,
  findElectron,
  hasDisplay,
  missingLibraryStatus,
  sandboxFlags,
} from '../scripts/launcher/electron.js';
import { run } from '../scripts/launcher/run.js';
import { serve } from './commands/serve.ts';
import { withScratchFolder } from './terminal.ts';

/** An Electron that fails sooner than this never showed a window. */
const startupMs = 5000;
const printingLimitMs = 120_000;

async function usableElectron(): Promise<string> {
  if (!hasDisplay()) throw new Error('There is no display.');
  return findElectron();
}

function electronArguments(entry: string, ...rest: string[]): string[] {
  const userFlags = process.env.CONCORD_ELECTRON_FLAGS?.match(/\S+/g) ?? [];
  return [...sandboxFlags, ...userFlags, join(import.meta.dirname, entry), ...rest];
}

function startupAdvice(status: number): string {
  if (status === missingLibraryStatus) return 'Install the library named above; it needs GTK 3.';
  return 'If it names its sandbox above, see "When the window does not open" in docs/install.md.';
}

/** Runs the desktop app until it quits. Where it cannot start, serves the interface instead. */
export async function openDesktop(study?: string): Promise<void> {
  try {
    const electron = await usableElectron();
    const started = performance.now();
    const args = electronArguments('main.js', ...(study ? [resolve(study)] : []));
    const status = await run(electron, args, { env: electronEnvironment() });
    const wasStopped = status === 130 || status === 143;
    if (status !== 0 && !wasStopped && performance.now() - started < startupMs) {
      throw new Error(`Electron stopped at once, with status ${status}. ${startupAdvice(status)}`);
    }
    process.exitCode = status;
  } catch (error) {
    console.error(`${messageOf(error)}\nServing Concord to a browser instead.`);
    await serve({ study });
  }
}

/** Prints a self-contained page to a PDF file, with Electron. */
export async function printPdf(html: string, outPath: string): Promise<void> {
  const electron = await usableElectron().catch((error) => {
    const advice = 'Run this under xvfb-run, or write HTML and print it from a browser.';
    throw new ConcordError(
      'unavailable',
      `A PDF needs Electron and a display. ${messageOf(error)} ${advice}`,
    );
  });
  const pdf = await withScratchFolder(async (folder) => {
    await writeFile(join(folder, 'page.html'), html);
    await promisify(execFile)(electron, electronArguments('print-main.js', `--folder=${folder}`), {
      env: electronEnvironment(),
      timeout: printingLimitMs,
    });
    return readFile(join(folder, 'page.pdf'));
  }).catch((error) => {
    throw new ConcordError('unusable-input', `Could not write ${outPath}: ${messageOf(error)}`);
  });
  await writeFile(outPath, pdf);
}
