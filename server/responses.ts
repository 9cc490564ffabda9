import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { ConcordError, type ErrorCode, messageOf, type Outcome } from '../core/util/errors.ts';

const statusOf: Partial<Record<ErrorCode, number>> = {
  'invalid-request': 400,
  'not-found': 404,
  'disk-full': 507,
};

export function sendOutcome(response: ServerResponse, outcome: Outcome<unknown>, status = 200) {
  const body = JSON.stringify(outcome);
  response.writeHead(status, { 'content-type': 'application/json' }).end(body);
}

/** For faults of the door itself. A call that the service refuses is still a 200. */
export function sendFailure(response: ServerResponse, error: unknown): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  const code = codeOf(error);
  const outcome = { ok: false, error: { code, message: messageOf(error) } } as const;
  sendOutcome(response, outcome, statusOf[code] ?? 500);
}

function codeOf(error: unknown): ErrorCode {
  if (error instanceof ConcordError) return error.code;
  return (error as NodeJS.ErrnoException).code === 'ENOSPC' ? 'disk-full' : 'internal';
}

export async function sendFile(
  response: ServerResponse,
  path: string,
  headers: OutgoingHttpHeaders,
): Promise<void> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile()) throw new ConcordError('not-found', 'There is no such file.');
  response.writeHead(200, { ...headers, 'content-length': stats.size });
  await pipeline(createReadStream(path), response);
}
