/// <reference types="electron-vite/node" />
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog } from 'electron';
import { z } from 'zod';
// A small copy of the icon, since decoding the large one would add 30 ms to every launch.
import icon from '../build/window-icon.png?asset';
import { messageOf } from '../core/util/errors.ts';
import { productName, version } from '../package.json' with { type: 'json' };
import { installMenu } from './menu.ts';
import { devServer, registerScheme, serveBundle } from './protocol.ts';
import { confinePages } from './security.ts';
import { Supervisor } from './supervisor.ts';
import { type AppWindow, openWindow } from './window.ts';

const secondLaunchSchema = z.object({ study: z.string() });

function studyArgument(): string | null {
  const operands = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  // Unless the app is packaged, Electron's first operand is this script.
  const study = operands[process.defaultApp ? 1 : 0];
  if (!study) return null;
  // A Linux file manager may name the file by its URL.
  return study.startsWith('file:///') ? fileURLToPath(study) : resolve(study);
}

async function run(launchStudy: string | null): Promise<void> {
  let window: AppWindow | undefined;
  const open = (path: string) => {
    if (window) window.send({ name: 'open-path', path });
    else launchStudy = path;
  };
  // A double click on macOS. When that starts the app, the event comes before it is ready.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open(path);
    window?.focus();
  });
  app.on('second-instance', (_event, _argv, _folder, data) => {
    const launch = secondLaunchSchema.safeParse(data);
    if (launch.success) open(launch.data.study);
    window?.focus();
  });
  // A package carries its icon on macOS and Windows. Anything else would show Electron's.
  if (process.platform === 'linux' || !app.isPackaged) {
    app.on('browser-window-created', (_event, created) => (app.dock ?? created).setIcon(icon));
  }
  // Electron would quit at once, and the service has yet to close.
  app.on('window-all-closed', () => {});
  registerScheme();
  confinePages();

  await app.whenReady();
  // Replaces Chromium's handlers, which kill on a second signal. Ctrl+C sends several, as each
  // process between the terminal and this one passes it on.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
  serveBundle(join(import.meta.dirname, '../renderer'));
  const service = new Supervisor(join(import.meta.dirname, 'service-process.js'));
  installMenu((command) => window?.send(command));
  window = openWindow(service, launchStudy);

  // Every way of quitting closes the window first, so this is the one way out.
  await window.closed;
  app.on('will-quit', (event) => event.preventDefault());
  await service.close();
  app.exit(0);
}

app.setName(productName);
app.setAboutPanelOptions({ applicationName: productName, applicationVersion: version });
const { CONCORD_HOME } = process.env;
// The single-instance lock lives in this folder, so there is one instance for each home.
app.setPath(
  'userData',
  CONCORD_HOME
    ? resolve(CONCORD_HOME, 'window')
    : join(app.getPath('appData'), productName, 'window'),
);

const study = studyArgument();
// `npm run dev` starts the next instance before the last has gone.
if (devServer || app.requestSingleInstanceLock({ study })) {
  run(study).catch((error) => {
    dialog.showErrorBox('Concord could not start', messageOf(error));
    app.exit(1);
  });
} else {
  app.exit(0);
}
