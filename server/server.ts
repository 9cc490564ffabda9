import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import type { Dispatch } from '../core/contract/index.ts';
import { bundleFile, securityHeaders } from '../core/contract/web-bundle.ts';
import { ConcordError, messageOf } from '../core/util/errors.ts';
import { admit } from './guard.ts';
import { sendFailure, sendFile, sendOutcome } from './responses.ts';
import { Transfers } from './transfers.ts';

export interface ServerOptions {
  dispatch: Dispatch;
  /** The built interface. */
  bundleFolder: string;
  /** Where uploaded studies are kept. */
  studiesFolder: string;
  launchStudy?: string;
  /** Any free port by default. */
  port?: number;
}

export interface Server {
  /** Holds this launch's token, and ends in a slash. */
  url: string;
  close(): Promise<void>;
}

const loopback = '127.0.0.1';
const closingGraceMs = 2000;
const callSchema = z.object({ method: z.string(), params: z.unknown().optional() });

/** The HTTP door: the built interface, the service's calls, and files in both directions. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const token = randomBytes(16).toString('hex');
  const transfers = await Transfers.open(options.studiesFolder);

  // No time limit on a request, because an upload through a tunnel can be slow.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    response.setHeaders(
      new Map(Object.entries({ ...securityHeaders, 'cache-control': 'no-store' })),
    );
    const admission = admit(request, token);
    if ('refusal' in admission) {
      response.writeHead(403, { 'content-type': 'text/plain' }).end(`${admission.refusal}\n`);
    } else if ('redirect' in admission) {
      response.writeHead(307, { location: admission.redirect }).end();
    } else {
      route(request, admission.url, response).catch((error) => sendFailure(response, error));
    }
  });

  async function route(request: IncomingMessage, url: URL, response: ServerResponse) {
    const parameter = (name: string) => url.searchParams.get(name) ?? '';
    const reply = (value: unknown) => sendOutcome(response, { ok: true, value });
    switch (`${request.method} ${url.pathname}`) {
      case 'POST /api/call': {
        const { method, params } = await readCall(request);
        const caller = new AbortController();
        response.once('close', () => response.writableEnded || caller.abort());
        return sendOutcome(response, await options.dispatch(method, params, caller.signal));
      }
      case 'GET /api/launch-study':
        return reply(options.launchStudy ?? null);
      case 'PUT /api/upload':
        return reply(await transfers.upload(parameter('batch'), parameter('path'), request));
      case 'POST /api/download':
        return reply(await transfers.reserveDownload(parameter('name')));
      case 'GET /api/download':
        return transfers.download(parameter('id'), (path) =>
          sendFile(response, path, { 'content-type': 'application/octet-stream' }),
        );
      default: {
        const file = request.method === 'GET' ? bundleFile(url.pathname) : null;
        if (!file) throw new ConcordError('not-found', `There is nothing at ${url.pathname}.`);
        const path = join(options.bundleFolder, file.path);
        return sendFile(response, path, { 'content-type': file.contentType });
      }
    }
  }

  try {
    await once(server.listen(options.port ?? 0, loopback), 'listening');
  } catch (error) {
    await transfers.close();
    const message = `Cannot listen on port ${options.port}; choose another. ${messageOf(error)}`;
    throw new ConcordError('invalid-request', message);
  }

  return {
    url: `http://${loopback}:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      // Requests under way may finish, but their connections are not then kept alive.
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const cutOff = setTimeout(() => server.closeAllConnections(), closingGraceMs);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(cutOff);
      await transfers.close();
    },
  };
}

async function readCall(request: IncomingMessage): Promise<z.infer<typeof callSchema>> {
  const call = callSchema.safeParse(await json(request).catch(() => null));
  if (call.success) return call.data;
  throw new ConcordError('invalid-request', 'A call must be JSON with "method" and "params".');
}
