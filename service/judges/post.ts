import type { ModelRequest } from '../../core/judges/llm/completion.ts';
import {
  type NextStep,
  readResponse,
  retryAfterMs,
  WIRES,
} from '../../core/judges/llm/response.ts';
import { messageOf, systemCodeOf } from '../../core/util/errors.ts';
import type { Json } from '../../core/util/json.ts';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** A shorter key is a placeholder, such as "ollama", and may well be a word of the reply. */
const SHORTEST_SECRET = 8;
const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CERT|SSL|bad port|UNSAFE_PORT|CONNECTION_REFUSED|NOT_RESOLVED|DISCONNECTED|PROXY/i;

const REDIRECTED: NextStep = {
  next: 'stop',
  message:
    'The endpoint redirects elsewhere, and transcripts go only where you allowed. Give its final address.',
};

function parsed(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Node's fetch says only "fetch failed", and keeps the reason as its cause. */
function causeOf(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const code = systemCodeOf(cause);
  return `${messageOf(cause)} ${messageOf(cause).includes(code) ? '' : code}`.trim();
}

/** One try at one request. It throws only when `signal` is aborted. */
export async function post(
  fetch: Fetch,
  { protocol, url, body }: ModelRequest,
  {
    key,
    timeoutSeconds,
    signal,
  }: { key: string | null; timeoutSeconds: number; signal: AbortSignal },
): Promise<NextStep> {
  // Servers and libraries quote requests in their errors, and what they say is stored and shown.
  const keyless = (text: string) => (key ? text.replaceAll(key, '[key]') : text);
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...WIRES[protocol].headers(key) },
      body: JSON.stringify(body),
      redirect: 'manual',
      credentials: 'omit',
      signal: AbortSignal.any([signal, timeout]),
    });
    const text = await response.text();
    if (response.status >= 300 && response.status < 400) return REDIRECTED;
    const mayBeWord = response.ok && (key?.length ?? 0) < SHORTEST_SECRET;
    const attempt = readResponse(
      protocol,
      response.status,
      parsed(mayBeWord ? text : keyless(text)),
    );
    if (attempt.next !== 'retry') return attempt;
    return { ...attempt, waitMs: retryAfterMs((name) => response.headers.get(name), Date.now()) };
  } catch (error) {
    signal.throwIfAborted();
    const cause = keyless(causeOf(error));
    // Chromium fails a redirect that it may not follow.
    if (/redirect/i.test(cause)) return REDIRECTED;
    const endpointWide = UNREACHABLE.test(cause);
    const advice = endpointWide ? ' Check the endpoint, and that its server is running.' : '';
    const message = timeout.aborted
      ? `The server did not answer within ${timeoutSeconds} s.`
      : `The connection to ${new URL(url).host} failed: ${cause}.${advice}`;
    return { next: 'retry', message, endpointWide };
  }
}
