import { z } from 'zod';
import type { HostStatus } from '../../core/models/endpoint.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { HomeFile } from '../runtime/home-file.ts';

/** The operating system's encryption. Null where there is no keyring, or it is locked. */
export interface Vault {
  seal(text: string): Promise<string | null>;
  unseal(sealed: string): Promise<string | null>;
}

/** A key in the environment belongs to one host: the one that `hostVariable` names, or else `usual`. */
const KEY_VARIABLES = [
  { variable: 'CONCORD_API_KEY', hostVariable: 'CONCORD_API_URL' },
  { variable: 'OPENAI_API_KEY', hostVariable: 'OPENAI_BASE_URL', usual: 'https://api.openai.com' },
  {
    variable: 'ANTHROPIC_API_KEY',
    hostVariable: 'ANTHROPIC_BASE_URL',
    usual: 'https://api.anthropic.com',
  },
  { variable: 'AZURE_OPENAI_API_KEY', hostVariable: 'AZURE_OPENAI_ENDPOINT' },
  {
    variable: 'GEMINI_API_KEY',
    hostVariable: 'GOOGLE_GEMINI_BASE_URL',
    usual: 'https://generativelanguage.googleapis.com',
  },
  {
    variable: 'OPENROUTER_API_KEY',
    hostVariable: 'OPENROUTER_BASE_URL',
    usual: 'https://openrouter.ai',
  },
];

const fileSchema = z.record(
  z.string(),
  z.object({
    allowed: z.boolean().optional(),
    sealedKey: z.string().optional(),
    sealedProxy: z.string().optional(),
  }),
);

/** A proxy's address is kept like a key, since it can hold a password. */
const SEALED_AS = { key: 'sealedKey', proxy: 'sealedProxy' } as const;

type SecretKind = keyof typeof SEALED_AS;
type KnownHosts = z.infer<typeof fileSchema>;

interface FoundSecret {
  secret: string;
  source: HostStatus['key'];
}

export function originOf(endpoint: string): string {
  const origin = URL.parse(endpoint)?.origin;
  if (!origin) throw new ConcordError('unusable-input', `${endpoint} is not an address.`);
  return origin;
}

export function isLoopback(endpoint: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(endpoint).hostname);
}

/**
 * The hosts that this machine's user has allowed, and their keys. A study can name an
 * endpoint, but can neither allow one nor carry a key.
 */
export class Hosts {
  private readonly file: HomeFile<KnownHosts>;
  private readonly vault: Vault | undefined;
  private readonly allowedForNow = new Set<string>();
  private readonly secretsForNow = new Map<string, string>();

  constructor(home: string, vault?: Vault) {
    this.file = new HomeFile(home, 'hosts.json', fileSchema);
    this.vault = vault;
  }

  async status(endpoint: string): Promise<HostStatus> {
    const origin = originOf(endpoint);
    const proxy = await this.findSecret('proxy', origin);
    return {
      origin,
      allowed: this.isAllowed(origin),
      isLocal: isLoopback(origin),
      key: (await this.findKey(origin))?.source ?? null,
      proxy: proxy ? new URL(proxy.secret).origin : null,
    };
  }

  requireAllowed(endpoints: string[]): void {
    const endpoint = endpoints.find((each) => !this.isAllowed(originOf(each)));
    if (endpoint === undefined) return;
    throw new ConcordError(
      'invalid-request',
      `This would send transcripts to ${originOf(endpoint)}, which has not been allowed on this machine. Nothing was sent. Allow it on the Judges screen, or for one command by giving --endpoint the address ${endpoint}`,
    );
  }

  /** What it takes to call a host. It throws unless the host is allowed. */
  async admit(origin: string): Promise<Record<SecretKind, string | null>> {
    this.requireAllowed([origin]);
    return {
      key: (await this.findKey(origin))?.secret ?? null,
      proxy: (await this.findSecret('proxy', origin))?.secret ?? null,
    };
  }

  allow(endpoint: string, allowed: boolean, remember: boolean): void {
    const origin = originOf(endpoint);
    this.allowedForNow.delete(origin);
    if (remember || !allowed) this.update(origin, { allowed });
    else this.allowedForNow.add(origin);
  }

  async setSecret(kind: SecretKind, endpoint: string, secret: string | null, remember: boolean) {
    const origin = originOf(endpoint);
    // Sealed with its host, so that moving it in the file gives another host nothing.
    const sealed = secret && remember ? await this.vault?.seal(`${origin} ${secret}`) : undefined;
    if (secret && !sealed) this.secretsForNow.set(`${kind} ${origin}`, secret);
    else this.secretsForNow.delete(`${kind} ${origin}`);
    if (remember) this.update(origin, { [SEALED_AS[kind]]: sealed ?? undefined });
  }

  private isAllowed(origin: string): boolean {
    return this.allowedForNow.has(origin) || this.file.read()[origin]?.allowed === true;
  }

  private async findSecret(kind: SecretKind, origin: string): Promise<FoundSecret | null> {
    const typed = this.secretsForNow.get(`${kind} ${origin}`);
    if (typed) return { secret: typed, source: { place: 'memory' } };
    const sealed = this.file.read()[origin]?.[SEALED_AS[kind]];
    const [owner, secret] = (sealed && (await this.vault?.unseal(sealed))?.split(' ')) || [];
    return owner === origin && secret ? { secret, source: { place: 'stored' } } : null;
  }

  private async findKey(origin: string): Promise<FoundSecret | null> {
    const own = await this.findSecret('key', origin);
    if (own) return own;
    for (const { variable, hostVariable, usual = '' } of KEY_VARIABLES) {
      const key = process.env[variable]?.trim();
      if (key && URL.parse(process.env[hostVariable] || usual)?.origin === origin) {
        return { secret: key, source: { place: 'environment', variable } };
      }
    }
    return null;
  }

  private update(origin: string, changes: KnownHosts[string]): void {
    this.file.update({ [origin]: { ...this.file.read()[origin], ...changes } });
  }
}
