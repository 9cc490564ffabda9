import { onTestFinished } from 'vitest';
import type { Usage } from '../../core/models/completion.ts';
import { type Limits, limitsSchema } from '../../core/models/limits.ts';
import type { ModelRequest } from '../../core/models/request.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { Models } from './models.ts';
import { scriptedServer } from './scripted-server.ts';

export async function serverFor(...script: Parameters<typeof scriptedServer>) {
  const server = await scriptedServer(...script);
  onTestFinished(() => server.close());
  return server;
}

/** A client that may call `endpoint`, and a way to ask it things. */
export async function clientOf(
  endpoint: string,
  limits: Partial<Limits> = {},
  { home = folderOf({}), proxy = '', key = 'made-up-key-0123456789' } = {},
) {
  const models = new Models(home);
  onTestFinished(() => models.close());
  models.hosts.allow(endpoint, true, false);
  await models.hosts.setSecret('key', endpoint, key, false);
  await models.hosts.setSecret('proxy', endpoint, proxy, false);
  const used: Usage[] = [];
  const client = await models.connect([endpoint], {
    limits: limitsSchema.parse(limits),
    onUsage: (usage) => used.push(usage),
  });
  const requestOf = (edits: Partial<ModelRequest> = {}, text = 'Hello'): ModelRequest => ({
    protocol: 'openai',
    endpoint,
    model: 'm',
    messages: [{ role: 'user', content: [{ type: 'text', text }] }],
    maxTokens: 100,
    ...edits,
  });
  const ask = (...given: Parameters<typeof requestOf>) => client.complete(requestOf(...given));
  return { client, requestOf, ask, used, home };
}

export async function scriptedClient(
  script: Parameters<typeof scriptedServer>[0],
  limits: Partial<Limits> = {},
) {
  const server = await serverFor(script);
  return { server, ...(await clientOf(server.url, limits)) };
}
