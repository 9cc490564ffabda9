import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { WebSocketServer } from 'ws';
import { ConcordError, messageOf } from '../core/util/errors.ts';
import { createRoutes, type RouteOptions } from './routes.ts';
import { Transfers } from './transfers.ts';

export interface ServerOptions extends RouteOptions {
  /** Where uploaded studies are kept. */
  studiesFolder: string;
  /** Any free port by default. */
  port?: number;
}

export interface Server {
  /** Holds this launch's token, and ends in a slash. */
  url: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
const CLOSING_GRACE_MS = 2000;

export async function startServer(options: ServerOptions): Promise<Server> {
  const token = randomBytes(16).toString('hex');
  const transfers = await Transfers.open(options.studiesFolder);
  // A page only listens on its socket, so it has no use for large messages.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1024 });
  const server = createAdaptorServer({
    fetch: createRoutes(options, token, transfers).fetch,
    websocket: { server: sockets },
    // No time limit on a request, because an upload through a tunnel can be slow.
    serverOptions: { requestTimeout: 0 },
    // The model client runs in this process too, and needs Node's own Request and Response.
    overrideGlobalObjects: false,
  }) as HttpServer;

  try {
    await once(server.listen(options.port ?? 0, LOOPBACK), 'listening');
  } catch (error) {
    await transfers.close();
    const message = `Cannot listen on port ${options.port}; choose another. ${messageOf(error)}`;
    throw new ConcordError('invalid-request', message);
  }

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      // Requests under way may finish, but their connections are not then kept alive.
      const sweep = setInterval(() => {
        server.closeIdleConnections();
        for (const socket of sockets.clients) socket.terminate();
      }, 20);
      const cutOff = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(cutOff);
      await transfers.close();
    },
  };
}
