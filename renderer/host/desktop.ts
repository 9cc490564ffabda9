import type { DesktopBridge, Host } from '../../core/contract/host.ts';
import { messageOf, unwrap } from '../../core/util/errors.ts';

export function createDesktopHost(bridge: DesktopBridge<File>): Host<DataTransfer> {
  return {
    kind: 'desktop',
    async dispatch(method, params, signal) {
      const id = crypto.randomUUID();
      signal?.addEventListener('abort', () => void bridge.cancel(id));
      try {
        return JSON.parse(await bridge.dispatch(method, JSON.stringify(params ?? null), id));
      } catch (error) {
        return { ok: false, error: { code: 'unavailable', message: messageOf(error) } };
      }
    },
    onFeed: bridge.onFeed,
    launchStudy: bridge.launchStudy,
    chooseLogs: bridge.chooseLogs,
    chooseFolder: bridge.chooseFolder,
    chooseStudy: bridge.chooseStudy,
    receiveDrop: async (drop) => [...drop.files].map((file) => bridge.pathOf(file)).filter(Boolean),
    async saveFile(request, write) {
      const path = await bridge.chooseDestination(request);
      if (path) await write(path);
      return path !== null;
    },
    savePdf: async (request, html) => unwrap(await bridge.savePdf(request, html)),
    showMenusFor: bridge.showMenusFor,
    onCommand: bridge.onCommand,
  };
}
