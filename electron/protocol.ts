import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, protocol } from 'electron';
import { securityHeaders } from '../core/contract/web-bundle.ts';

export const scheme = 'concord';

/** Set by `npm run dev`, whose pages come from Vite. */
export const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

export const appUrl = `${devServer ?? `${scheme}://app`}/`;

const contentTypes = new Map([
  ['html', 'text/html; charset=utf-8'],
  ['js', 'text/javascript; charset=utf-8'],
  ['css', 'text/css; charset=utf-8'],
  ['svg', 'image/svg+xml'],
  ['png', 'image/png'],
  ['ttf', 'font/ttf'],
  ['woff2', 'font/woff2'],
]);

/** No escapes, backslashes or leading dots, so no path that matches can leave the bundle. */
const plainPath = /^(?:\/[\w-][\w.-]*)+\.(\w+)$/;

/** The file, relative to the bundle, that a URL's path names. Null if it can name none. */
function bundleFile(pathname: string): { path: string; contentType: string } | null {
  const path = pathname === '/' ? '/index.html' : pathname;
  const contentType = contentTypes.get(plainPath.exec(path)?.[1] ?? '');
  return contentType ? { path: path.slice(1), contentType } : null;
}

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    {
      scheme,
      privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true },
    },
  ]);
}

export function serveBundle(folder: string): void {
  protocol.handle(scheme, async ({ url }) => {
    const file = url.startsWith(appUrl) ? bundleFile(new URL(url).pathname) : null;
    const body = file && (await readFile(join(folder, file.path)).catch(() => null));
    if (!file || !body) return new Response(null, { status: 404, headers: securityHeaders });
    return new Response(body, {
      headers: { ...securityHeaders, 'content-type': file.contentType },
    });
  });
}
