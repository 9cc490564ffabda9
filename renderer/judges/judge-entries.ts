import type { Result } from '../../core/contract/index.ts';
import type { ImportedJudge, ListedJudge } from '../../core/contract/judges.ts';
import type { JudgeDefinition } from '../../core/judges/definition.ts';

export type JudgeVersionEntry = ListedJudge | ImportedJudge;

/** Everything that goes by one name on the Judges screen. */
export interface JudgeEntry {
  name: string;
  /** Oldest first. Empty for a new judge that has not been saved. */
  versions: JudgeVersionEntry[];
  draft: JudgeDefinition | undefined;
  isArchived: boolean;
}

export function isWritten(version: JudgeVersionEntry): version is ListedJudge {
  return 'definition' in version;
}

/** Written judges first, then imported judges, and archived judges last. */
export function judgeEntries(
  { versions, imported, archived }: Result<'judge.list'>,
  drafts: Map<string, JudgeDefinition>,
): JudgeEntry[] {
  const namesOf = (list: JudgeVersionEntry[]) => list.map(({ judge }) => judge);
  const byName = Map.groupBy([...imported, ...versions], ({ judge }) => judge);
  return [...new Set([...namesOf(versions), ...drafts.keys(), ...namesOf(imported)])]
    .map((name) => ({
      name,
      versions: byName.get(name) ?? [],
      draft: drafts.get(name),
      isArchived: archived.includes(name),
    }))
    .sort((a, b) => Number(a.isArchived) - Number(b.isArchived));
}
