import type { ClientOptions, ModelClient, Route } from './client.ts';
import { Hosts, originOf, type Vault } from './hosts.ts';
import type { Fetch } from './http.ts';
import { ReplyCache } from './reply-cache.ts';
import { transportTo } from './transport.ts';

export interface ModelAccess {
  /** How https endpoints are reached, unless a proxy is given for them or named in the environment. */
  httpsFetch?: Fetch;
  /** Without one, a key that is typed in lasts until the service closes. */
  vault?: Vault;
}

/** The only way to a model. It holds what outlasts a job: consent, keys and the cache. */
export class Models {
  readonly hosts: Hosts;
  private readonly httpsFetch: Fetch;
  private readonly cache: ReplyCache;

  constructor(home: string, { httpsFetch = fetch, vault }: ModelAccess = {}) {
    this.hosts = new Hosts(home, vault);
    this.httpsFetch = httpsFetch;
    this.cache = new ReplyCache(home);
  }

  /** A client that can call these endpoints and no others. It throws unless all are allowed. */
  async connect(endpoints: string[], options: ClientOptions): Promise<ModelClient> {
    const routes = new Map<string, Route>();
    for (const origin of endpoints.map(originOf)) {
      const { key, proxy } = await this.hosts.admit(origin);
      routes.set(origin, { key, fetch: await transportTo(origin, proxy, this.httpsFetch) });
    }
    const { ModelClient } = await import('./client.ts');
    return new ModelClient(routes, this.cache, options);
  }

  close(): void {
    this.cache.close();
  }
}
