import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { BrowserWindow, nativeTheme, screen } from 'electron';
import type { Preferences } from '../core/contract/app.ts';
import type { Command, SaveRequest } from '../core/contract/host.ts';
import type { Outcome } from '../core/util/errors.ts';
import { problemOf } from '../service/runtime/problems.ts';
import { notices } from './channels.ts';
import {
  chooseDestination,
  chooseFolder,
  offerReload,
  showLogsDialog,
  showStudyDialog,
} from './dialogs.ts';
import { answerRequests } from './ipc.ts';
import { installContextMenu, installMenu } from './menu.ts';
import { renderPdf } from './pdf.ts';
import { appUrl } from './protocol.ts';
import { safePreferences } from './security.ts';
import type { Supervisor } from './supervisor.ts';

/** How long a page that has hung may hold up closing. */
const flushPatienceMs = 2000;

export interface AppWindow {
  /** Hands the page a command, once it is listening. */
  send(command: Command): void;
  focus(): void;
  closed: Promise<unknown>;
}

export function openWindow(service: Supervisor, launchStudy: string | null): AppWindow {
  // Asked first, so that the service starts while the window is being made.
  const preferences = service.dispatch('preferences.get', '{}').then(preferencesIn);
  void preferences.then((saved) => saved && warmLibrary(service, saved, launchStudy));
  const { workAreaSize } = screen.getPrimaryDisplay();
  const window = new BrowserWindow({
    title: 'Concord',
    width: Math.min(1440, workAreaSize.width),
    height: Math.min(900, workAreaSize.height),
    minWidth: 1024,
    minHeight: 640,
    show: false,
    webPreferences: {
      ...safePreferences,
      preload: join(import.meta.dirname, '../preload/preload.cjs'),
    },
  });
  const page = window.webContents;
  const listening = Promise.withResolvers<void>();
  const flushed = Promise.withResolvers<void>();
  const send = (command: Command) =>
    void listening.promise.then(() => page.isDestroyed() || page.send(notices.command, command));

  answerRequests(page, {
    async dispatch(method, paramsJson, callId) {
      const outcomeJson = await service.dispatch(method, paramsJson, callId);
      if (method === 'preferences.set') followTheme(window, preferencesIn(outcomeJson));
      return outcomeJson;
    },
    cancel: async (callId) => service.cancel(callId),
    launchStudy: async () => launchStudy,
    chooseLogs: (what) => showLogsDialog(window, what),
    chooseFolder: (title) => chooseFolder(window, title),
    chooseStudy: () => showStudyDialog(window),
    chooseDestination: (request) => chooseDestination(window, request),
    savePdf: (request, html) => savePdf(window, request, html),
    showMenusFor: async (audience) => installMenu(send, audience),
    listening: async () => listening.resolve(),
    flushed: async () => flushed.resolve(),
  });
  service.on('feed', (event) => page.isDestroyed() || page.send(notices.feed, event));
  installContextMenu(window);

  page.on('render-process-gone', async (_event, { reason }) => {
    const reload = await offerReload(window, reason);
    if (window.isDestroyed()) return;
    if (reload) page.reload();
    else window.destroy();
  });
  window.on('close', async (event) => {
    event.preventDefault();
    page.send(notices.closing);
    await Promise.race([flushed.promise, delay(flushPatienceMs)]);
    if (!window.isDestroyed()) window.destroy();
  });

  // The window stays hidden until it has its theme and a first frame, so it never flashes white.
  const themed = preferences.then((saved) => followTheme(window, saved));
  window.once('ready-to-show', async () => {
    await themed;
    if (!window.isDestroyed()) window.show();
  });
  window.loadURL(appUrl).catch(console.error);

  return {
    send,
    focus() {
      if (window.isDestroyed()) return;
      if (window.isMinimized()) window.restore();
      window.focus();
    },
    closed: once(window, 'closed'),
  };
}

function preferencesIn(outcomeJson: string): Preferences | null {
  const outcome: Outcome<Preferences> = JSON.parse(outcomeJson);
  return outcome.ok ? outcome.value : null;
}

/** Has the service read what the Library needs while the page loads. The page reports any fault. */
function warmLibrary(service: Supervisor, { resume }: Preferences, launchStudy: string | null) {
  const study = launchStudy ?? resume?.study;
  const isElsewhere = resume?.study === study && resume?.screen !== 'library';
  if (study && !isElsewhere) void service.dispatch('library.warmUp', JSON.stringify({ study }));
}

/** Gives the title bar, menus and dialogs the theme that the page has. */
function followTheme(window: BrowserWindow, preferences: Preferences | null): void {
  if (preferences) nativeTheme.themeSource = preferences.theme;
  if (window.isDestroyed()) return;
  window.setBackgroundColor(nativeTheme.shouldUseDarkColors ? '#141518' : '#ffffff');
}

async function savePdf(
  window: BrowserWindow,
  request: SaveRequest,
  html: string,
): Promise<Outcome<boolean>> {
  const path = await chooseDestination(window, request);
  if (!path) return { ok: true, value: false };
  try {
    await writeFile(path, await renderPdf(html));
    return { ok: true, value: true };
  } catch (error) {
    const { code, message } = problemOf(error);
    return { ok: false, error: { code, message: `Could not write ${path}. ${message}` } };
  }
}
