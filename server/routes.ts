import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { type HttpBindings, upgradeWebSocket } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { z } from 'zod';
import { securityHeaders } from '../core/contract/web-bundle.ts';
import { ConcordError, type ErrorCode } from '../core/util/errors.ts';
import type { Service } from '../service/index.ts';
import { problemOf } from '../service/runtime/problems.ts';
import { ownPageOnly, requireToken } from './guard.ts';
import type { Transfers } from './transfers.ts';

export interface RouteOptions extends Pick<Service, 'dispatch' | 'subscribe'> {
  /** The built interface. */
  bundleFolder: string;
  launchStudy?: string;
}

const HEADERS = Object.entries({ ...securityHeaders, 'cache-control': 'no-store' });

/** For faults of the request itself. A call that the service refuses is still a 200. */
const STATUS_OF: Partial<Record<ErrorCode, 400 | 404 | 507>> = {
  'invalid-request': 400,
  'not-found': 404,
  'disk-full': 507,
};

const callSchema = z.object({ method: z.string(), params: z.unknown().optional() });

const ok = (value: unknown) => ({ ok: true, value });

/** The built interface, the service's calls and changes, and files in both directions. */
export function createRoutes(options: RouteOptions, token: string, transfers: Transfers) {
  const app = new Hono<{ Bindings: HttpBindings }>({
    // The path as it was sent, so that a ".." in it is refused and never resolved.
    getPath: (_request, context) => context?.env?.incoming.url?.split('?')[0] ?? '',
  });

  app.use(async (c, next) => {
    for (const [name, value] of HEADERS) c.header(name, value);
    await next();
  });
  app.use(ownPageOnly, requireToken(token));
  // The page's addresses are relative, so it needs the slash that copying often drops.
  app.get('/:token', (c) => c.redirect(`/${token}/`, 307));

  app.post('/:token/api/call', async (c) => {
    const call = callSchema.safeParse(await c.req.json().catch(() => null));
    if (!call.success) {
      throw new ConcordError('invalid-request', 'A call must be JSON with "method" and "params".');
    }
    return c.json(await options.dispatch(call.data.method, call.data.params, c.req.raw.signal));
  });

  // Not an event stream, which would hold one of the six connections that all of a browser's tabs share.
  app.get(
    '/:token/api/changes',
    upgradeWebSocket(() => {
      let unsubscribe: (() => void) | undefined;
      return {
        onOpen(_event, socket) {
          unsubscribe = options.subscribe((changes) => socket.send(JSON.stringify(changes)));
        },
        onClose: () => unsubscribe?.(),
      };
    }),
  );

  app.get('/:token/api/launch-study', (c) => c.json(ok(options.launchStudy ?? null)));

  app.put('/:token/api/upload', async (c) => {
    const { batch = '', path = '' } = c.req.query();
    return c.json(ok(await transfers.upload(batch, path, c.env.incoming)));
  });

  app.post('/:token/api/download', async (c) =>
    c.json(ok(await transfers.reserveDownload(c.req.query('name') ?? ''))),
  );

  app.get('/:token/api/download', async (c) => {
    const { path, size, remove } = await transfers.findDownload(c.req.query('id') ?? '');
    c.env.outgoing.once('finish', () => remove().catch(console.error));
    return c.body(Readable.toWeb(createReadStream(path)), 200, {
      'content-type': 'application/octet-stream',
      'content-length': String(size),
    });
  });

  app.use(
    serveStatic({
      root: options.bundleFolder,
      rewriteRequestPath: (path) => path.slice(`/${token}`.length),
    }),
  );

  app.notFound(() => {
    throw new ConcordError('not-found', 'There is nothing at that address.');
  });
  app.onError((thrown, c) => {
    const error = problemOf(thrown);
    return c.json({ ok: false, error }, STATUS_OF[error.code] ?? 500);
  });
  return app;
}
