import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Json, JsonObject } from '../../core/util/json.ts';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: JsonObject;
  /** The request's messages, as text to search. */
  prompt: string;
  at: number;
}

/** A reply's text, a whole response, or a way not to give one. */
export type Scripted =
  | string
  | { status?: number; headers?: Record<string, string>; body: Json }
  | { misbehave: 'hang' | 'drop' | 'endless' };

export function errorReply(status: number, message: string, more: JsonObject = {}) {
  return { status, body: { error: { message, ...more } } };
}

export function anthropicReply(content: JsonObject[], more: JsonObject = {}): JsonObject {
  const usage = { input_tokens: 2000, output_tokens: 10 };
  return { type: 'message', role: 'assistant', content, stop_reason: 'end_turn', usage, ...more };
}

export function chatReply(content: string, choice: JsonObject = {}): JsonObject {
  return {
    model: 'scripted-1',
    choices: [{ finish_reason: 'stop', message: { role: 'assistant', content }, ...choice }],
  };
}

function* forever() {
  for (const spaces = Buffer.alloc(1e6, ' '); ; ) yield spaces;
}

/** A model server on loopback for tests and benchmarks, which answers as `script` says. */
export async function scriptedServer(
  script: (request: Received, index: number) => Scripted | Promise<Scripted>,
  { delayMs = 0 } = {},
) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => ({}))) as JsonObject;
    const { url: path = '', headers } = request;
    const entry = { path, headers, body, prompt: JSON.stringify(body.messages), at: Date.now() };
    const [action] = await Promise.all([script(entry, received.push(entry) - 1), delay(delayMs)]);
    const reply = typeof action === 'string' ? { body: chatReply(action) } : action;
    if ('misbehave' in reply) {
      if (reply.misbehave === 'drop') request.socket.destroy();
      if (reply.misbehave === 'endless') await pipeline(forever(), response).catch(() => {});
      return;
    }
    response.writeHead(reply.status ?? 200, {
      'content-type': 'application/json',
      ...reply.headers,
    });
    response.end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  return {
    url: `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}/v1`,
    received,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
