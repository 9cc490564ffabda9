import { z } from 'zod';

/** Azure, Gemini, OpenRouter, vLLM, Ollama and llama.cpp all speak OpenAI's. */
export const protocolSchema = z.enum(['openai', 'anthropic']);

export type Protocol = z.infer<typeof protocolSchema>;

/** The address is saved in the study, so it may have none of the parts that can hold a key. */
export const endpointUrlSchema = z
  .string()
  .trim()
  .regex(
    /^https?:\/\/[^\s/?#@\\]+(\/[^\s?#\\]*)?(\?api-version=(\d{4}-\d\d-\d\d(-preview)?|preview|latest|v\d))?$/i,
    'An endpoint is an http or https address with no user name or password, and no query but Azure’s api-version.',
  );

const PATHS = { chat: '/chat/completions', responses: '/responses', messages: '/messages' };

/** OpenAI's protocol has two APIs, Chat Completions and Responses. Anthropic's has Messages. */
export type ModelApi = keyof typeof PATHS;

interface Endpoint {
  protocol: Protocol;
  /** A bare host, a base address or the full one. */
  endpoint: string;
}

export function apiOf({ protocol, endpoint }: Endpoint): ModelApi {
  if (protocol === 'anthropic') return 'messages';
  return /\/responses\/*(\?|$)/.test(endpoint) ? 'responses' : 'chat';
}

/** The address that a request is posted to. */
export function urlOf(target: Endpoint, api = apiOf(target)): string {
  const [, host, path = '', query] =
    /^(.*?\/\/[^/?]*)([^?]*?)\/*(\?.*|)$/.exec(target.endpoint) ?? [];
  if (!host) return '';
  const base =
    api === 'messages'
      ? path.replace(/(\/v1(\/messages)?)?$/, '/v1')
      : (path || usualPath(host)).replace(/\/(chat\/completions|responses)$/, '');
  return `${host}${base}${PATHS[api]}${query}`;
}

function usualPath(host: string): string {
  if (host.endsWith('.azure.com')) return '/openai/v1';
  if (host.endsWith('//generativelanguage.googleapis.com')) return '/v1beta/openai';
  return host.endsWith('//openrouter.ai') ? '/api/v1' : '/v1';
}

export function keyHeader({ protocol, endpoint }: Endpoint, key: string): Record<string, string> {
  if (protocol === 'anthropic') return { 'x-api-key': key };
  return endpoint.includes('?api-version=')
    ? { 'api-key': key }
    : { authorization: `Bearer ${key}` };
}

/** What this machine knows of a host. None of it is in any study. */
export interface HostStatus {
  origin: string;
  allowed: boolean;
  isLocal: boolean;
  /** Where its key is: encrypted on disk, in memory until Concord closes, or in a variable. */
  key: { place: 'stored' | 'memory' } | { place: 'environment'; variable: string } | null;
  /** The proxy that was given for it, without its password. */
  proxy: string | null;
}
