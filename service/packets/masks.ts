import { builtInFinder, type Finder, patternFinder } from '../../core/packets/finders.ts';
import { Masker } from '../../core/packets/masker.ts';
import type { MaskId, Masks } from '../../core/packets/settings.ts';
import { listAgentNames } from '../../db/packets/turns.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { loadSecretPatterns } from './secret-patterns.ts';

export async function loadFinder(db: Connection, id: MaskId): Promise<Finder> {
  const agentNames = id === 'agents' ? listAgentNames(db) : [];
  return builtInFinder(id, {
    agentNames,
    secretPatterns: id === 'keys' ? await loadSecretPatterns() : undefined,
  });
}

export async function loadMasker(db: Connection, { masks, patterns }: Masks): Promise<Masker> {
  const builtIn = await Promise.all(masks.map((id) => loadFinder(db, id)));
  return new Masker([...builtIn, ...patterns.map(patternFinder)]);
}
