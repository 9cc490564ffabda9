import type { FeedEvent, Host } from '../../core/contract/host.ts';
import { CANCELLED, ConcordError, type Outcome, unwrap } from '../../core/util/errors.ts';
import { chooseFiles, droppedFiles, type LocalFile } from './local-files.ts';
import { printPage } from './print-page.ts';

const parallelUploads = 4;
const reconnectMs = 1000;

/** Browsers refuse to keep more than 64 KiB of requests alive after a page has gone. */
const keepaliveLimit = 60_000;

/** Addresses are relative, because the page's own path holds the server's token. */
async function ask<Value>(address: string, init?: RequestInit): Promise<Outcome<Value>> {
  try {
    return await (await fetch(`api/${address}`, init)).json();
  } catch {
    if (init?.signal?.aborted) return { ok: false, error: CANCELLED };
    const message = 'Cannot reach Concord. Check that "concord serve" is still running.';
    return { ok: false, error: { code: 'unavailable', message } };
  }
}

function onFeed(listener: (event: FeedEvent) => void): void {
  const socket = new WebSocket(new URL('api/changes', location.href.replace(/^http/, 'ws')));
  socket.onopen = () => listener({ kind: 'connected' });
  socket.onmessage = ({ data }) => listener({ kind: 'changed', changes: JSON.parse(data) });
  socket.onclose = () => {
    listener({ kind: 'lost' });
    setTimeout(onFeed, reconnectMs, listener);
  };
}

/** Resolves to where the server put each chosen file or folder. */
async function upload(files: LocalFile[]): Promise<string[]> {
  const batch = crypto.randomUUID();
  const stored: string[] = [];
  const queue = files.entries();
  const work = async () => {
    for (const [index, { file, path }] of queue) {
      const query = new URLSearchParams({ batch, path });
      const outcome = await ask<string>(`upload?${query}`, { method: 'PUT', body: file });
      if (!outcome.ok) {
        const { code, message } = outcome.error;
        // A file that cannot be read fails in the same way as a server that has gone.
        const cause =
          code === 'unavailable' ? 'It is unreadable, or the server has stopped.' : message;
        throw new ConcordError(code, `Could not upload ${path}. ${cause}`);
      }
      stored[index] = outcome.value;
    }
  };
  await Promise.all(Array.from({ length: parallelUploads }, work));
  return [...new Set(stored)];
}

export function createBrowserHost(): Host<DataTransfer> {
  let leaving = false;
  // Capturing, so that this runs before the listeners that make a last call.
  addEventListener('pagehide', () => (leaving = true), { capture: true });
  addEventListener('pageshow', () => (leaving = false));

  return {
    kind: 'browser',
    dispatch(method, params, signal) {
      const body = JSON.stringify({ method, params: params ?? null });
      const keepalive = leaving && new Blob([body]).size < keepaliveLimit;
      return ask('call', { method: 'POST', body, keepalive, signal });
    },
    onFeed,
    launchStudy: async () => unwrap(await ask<string | null>('launch-study')),
    chooseLogs: async (what) =>
      upload(await chooseFiles(what === 'folder' ? { webkitdirectory: true } : { multiple: true })),
    chooseFolder: async () => null,
    receiveDrop: async (drop) => upload(await droppedFiles(drop)),
    chooseStudy: async () => (await upload(await chooseFiles({ accept: '.concord' })))[0] ?? null,
    async saveFile({ suggestedName }, write) {
      const query = new URLSearchParams({ name: suggestedName });
      const { id, path } = unwrap(
        await ask<{ id: string; path: string }>(`download?${query}`, { method: 'POST' }),
      );
      await write(path);
      const link = { href: `api/download?id=${id}`, download: suggestedName };
      Object.assign(document.createElement('a'), link).click();
      return true;
    },
    async savePdf(_request, html) {
      await printPage(html);
      return true;
    },
    // A browser has no native menus.
    showMenusFor: async () => {},
    onCommand: () => () => {},
  };
}
