import { getCACertificates } from 'node:tls';
import type { Dispatcher } from 'undici';
import { ConcordError } from '../../core/util/errors.ts';
import { isLoopback } from './hosts.ts';
import type { Fetch } from './http.ts';

const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

/** undici's `request` takes a fraction of the CPU time of its `fetch`, and follows no redirect. */
function through(dispatcher: Dispatcher): Fetch {
  return async (url, { method, headers, body, signal }) => {
    const { origin, pathname, search } = new URL(url);
    const path = pathname + search;
    const reply = await dispatcher.request({ origin, path, method, headers, body, signal });
    const get = (name: string) => reply.headers[name]?.toString() ?? null;
    return { status: reply.statusCode, headers: { get }, body: reply.body };
  };
}

/**
 * The way to a host: through its own proxy, or the environment's, or directly. A plain HTTP server
 * on this machine is always reached directly, so its transcripts stay here.
 */
export async function transportTo(origin: string, proxy: string | null, httpsFetch: Fetch) {
  const isPlain = origin.startsWith('http:');
  const hasProxy = proxy !== null || PROXY_VARIABLES.some((name) => process.env[name]);
  if (!isPlain && !hasProxy) return httpsFetch;
  const { Agent, EnvHttpProxyAgent } = await import('undici');
  if (isPlain && (!hasProxy || isLoopback(origin))) return through(new Agent());
  const unusable = PROXY_VARIABLES.find((name) => !/^(\w+:\/\/|$)/.test(process.env[name] ?? ''));
  if (unusable && !proxy) {
    throw new ConcordError(
      'unusable-input',
      `${unusable} must be an address such as http://proxy:8080.`,
    );
  }
  return through(
    new EnvHttpProxyAgent({
      ...(proxy && { httpProxy: proxy, httpsProxy: proxy, noProxy: '' }),
      // A company's proxy often signs with an authority that only the system's own list has.
      connect: { ca: [...getCACertificates('default'), ...getCACertificates('system')] },
    }),
  );
}
