import type { DesktopBridge, Host } from '../../core/contract/host.ts';
import { createBrowserHost } from './browser.ts';
import { createDesktopHost } from './desktop.ts';

declare global {
  interface Window {
    /** Set by the desktop's preload script. */
    concord?: DesktopBridge<File>;
  }
}

export const host: Host<DataTransfer> = window.concord
  ? createDesktopHost(window.concord)
  : createBrowserHost();
