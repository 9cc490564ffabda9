import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Command, DesktopBridge, FeedEvent } from '../core/contract/host.ts';
import { notices, type Requests } from './channels.ts';

// This file is checked with Node's types, which lack the page's global.
declare const window: EventTarget;

function request<Name extends keyof Requests>(name: Name): Requests[Name] {
  return ((...args: unknown[]) => ipcRenderer.invoke(name, ...args)) as Requests[Name];
}

const bridge: DesktopBridge<File> = {
  dispatch: request('dispatch'),
  cancel: request('cancel'),
  launchStudy: request('launchStudy'),
  chooseLogs: request('chooseLogs'),
  chooseFolder: request('chooseFolder'),
  chooseStudy: request('chooseStudy'),
  chooseDestination: request('chooseDestination'),
  savePdf: request('savePdf'),
  showMenusFor: request('showMenusFor'),
  pathOf: (file) => webUtils.getPathForFile(file),
  onFeed(listener) {
    ipcRenderer.on(notices.feed, (_event, event: FeedEvent) => listener(event));
  },
  onCommand(listener) {
    // Electron's event is never passed on, since it would give the page ipcRenderer itself.
    const forward = (_event: unknown, command: Command) => listener(command);
    ipcRenderer.on(notices.command, forward);
    void request('listening')();
    return () => {
      ipcRenderer.off(notices.command, forward);
    };
  },
};

contextBridge.exposeInMainWorld('concord', bridge);

// The real `pagehide` comes when the frame is already going, too late for its calls to be sure to
// arrive. Messages keep their order, so those sent for this early one land before `flushed`.
ipcRenderer.on(notices.closing, () => {
  window.dispatchEvent(new Event('pagehide'));
  setTimeout(request('flushed'));
});
