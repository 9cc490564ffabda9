import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, protocol } from 'electron';
import { bundleFile, securityHeaders } from '../core/contract/web-bundle.ts';

export const scheme = 'concord';

/** Set by `npm run dev`, whose pages come from Vite. */
export const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

export const appUrl = `${devServer ?? `${scheme}://app`}/`;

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
