import { z } from 'zod';
import type { HostStatus } from '../../core/contract/judges.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { HomeFile } from '../runtime/home-file.ts';

/** The operating system's encryption. Null where it has none worth the name, or it fails. */
export interface Vault {
  seal(text: string): Promise<string | null>;
  unseal(sealed: string): Promise<string | null>;
}

/** A key in the environment belongs to one host: the one that its companion variable names. */
const KEY_VARIABLES = [
  { variable: 'CONCORD_API_KEY', companion: 'CONCORD_API_URL' },
  { variable: 'OPENAI_API_KEY', companion: 'OPENAI_BASE_URL', usual: 'https://api.openai.com' },
  {
    variable: 'ANTHROPIC_API_KEY',
    companion: 'ANTHROPIC_BASE_URL',
    usual: 'https://api.anthropic.com',
  },
  {
    variable: 'OPENROUTER_API_KEY',
    companion: 'OPENROUTER_BASE_URL',
    usual: 'https://openrouter.ai',
  },
];

const fileSchema = z.record(
  z.string(),
  z.object({ allowed: z.boolean().optional(), sealedKey: z.string().optional() }),
);

type KnownHosts = z.infer<typeof fileSchema>;

export function originOf(endpoint: string): string {
  const origin = URL.parse(endpoint)?.origin;
  if (!origin) throw new ConcordError('unusable-input', `${endpoint} is not an address.`);
  return origin;
}

/**
 * The hosts that this machine's user has allowed, and their keys. A study names its judges'
 * endpoints, but can neither allow one nor carry a key.
 */
export class Hosts {
  private readonly file: HomeFile<KnownHosts>;
  private readonly vault: Vault | undefined;
  private readonly allowedForNow = new Set<string>();
  private readonly keysForNow = new Map<string, string>();

  constructor(home: string, vault?: Vault) {
    this.file = new HomeFile(home, 'hosts.json', fileSchema);
    this.vault = vault;
  }

  async status(endpoint: string): Promise<HostStatus> {
    const origin = originOf(endpoint);
    return {
      origin,
      allowed: this.allowedForNow.has(origin) || this.file.read()[origin]?.allowed === true,
      isLocal: /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(origin).hostname),
      key: (await this.findKey(origin))?.source ?? null,
    };
  }

  /** The key, if any, of each host. It throws unless every one of them is allowed. */
  async admit(endpoints: string[]): Promise<Map<string, string | null>> {
    const keys = new Map<string, string | null>();
    for (const endpoint of endpoints) {
      const { origin, allowed } = await this.status(endpoint);
      if (!allowed) {
        throw new ConcordError(
          'invalid-request',
          `This judge would send transcripts to ${origin}, which has not been allowed on this machine. Nothing was sent.`,
        );
      }
      keys.set(origin, (await this.findKey(origin))?.key ?? null);
    }
    return keys;
  }

  allow(endpoint: string, allowed: boolean, remember: boolean): void {
    const origin = originOf(endpoint);
    this.allowedForNow.delete(origin);
    if (remember || !allowed) this.update(origin, { allowed });
    else this.allowedForNow.add(origin);
  }

  async setKey(endpoint: string, key: string | null, remember: boolean): Promise<void> {
    const origin = originOf(endpoint);
    // Sealed with its host, so that moving it in the file gives another host nothing.
    const sealed = key && remember ? await this.vault?.seal(`${origin} ${key}`) : undefined;
    if (key && !sealed) this.keysForNow.set(origin, key);
    else this.keysForNow.delete(origin);
    if (remember) this.update(origin, { sealedKey: sealed ?? undefined });
  }

  private async findKey(
    origin: string,
  ): Promise<{ key: string; source: HostStatus['key'] } | null> {
    const typed = this.keysForNow.get(origin);
    if (typed) return { key: typed, source: { place: 'memory' } };
    const sealed = this.file.read()[origin]?.sealedKey;
    const [owner, stored] = (sealed && (await this.vault?.unseal(sealed))?.split(' ')) || [];
    if (owner === origin && stored) return { key: stored, source: { place: 'stored' } };
    for (const { variable, companion, usual = '' } of KEY_VARIABLES) {
      const key = process.env[variable]?.trim();
      if (key && URL.parse(process.env[companion] || usual)?.origin === origin) {
        return { key, source: { place: 'environment', variable } };
      }
    }
    return null;
  }

  private update(origin: string, changes: KnownHosts[string]): void {
    this.file.update({ [origin]: { ...this.file.read()[origin], ...changes } });
  }
}
