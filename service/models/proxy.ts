import { getCACertificates } from 'node:tls';
import { isLoopback } from './hosts.ts';
import type { Fetch } from './http.ts';

const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

/**
 * A way to a host through its own proxy, or else the environment's. Null if there is neither. A
 * plain HTTP server on this machine is always reached directly, so its transcripts stay here.
 */
export async function proxiedFetch(origin: string, proxy: string | null): Promise<Fetch | null> {
  const isLocal = origin.startsWith('http:') && isLoopback(origin);
  if (isLocal || !(proxy || PROXY_VARIABLES.some((name) => process.env[name]))) return null;
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const dispatcher = new EnvHttpProxyAgent({
    ...(proxy && { httpProxy: proxy, httpsProxy: proxy, noProxy: '' }),
    // A company's proxy often signs with an authority that only the system's own list has.
    connect: { ca: [...getCACertificates('default'), ...getCACertificates('system')] },
  });
  return (url, init) => fetch(url, { ...init, dispatcher });
}
