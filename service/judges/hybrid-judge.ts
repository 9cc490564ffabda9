import type { PossibleMember } from '../../core/contract/rules.ts';
import { versionedName } from '../../core/judges/common.ts';
import type { HybridJudge } from '../../core/judges/rules/definition.ts';
import { type Ballot, combine, safetyVoteOf } from '../../core/judges/rules/hybrid.ts';
import { listImportedJudges } from '../../db/judges/imported.ts';
import { listSavedJudges } from '../../db/judges/judges.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { RunnableJudge, Setting } from './judge.ts';
import { loadSourceJudge } from './source-judge.ts';

/** Hybrids are left out, so no judge can come to depend on itself. */
export function possibleMembers(db: Connection): PossibleMember[] {
  const saved = listSavedJudges(db);
  const written = saved.flatMap(({ judge, version, definition: { kind } }) =>
    kind === 'hybrid' ? [] : { judge, version, kind },
  );
  const imported = listImportedJudges(db).map(({ judge, version }) => ({
    judge,
    version,
    kind: 'imported' as const,
  }));
  return [...written, ...imported];
}

export function hybridJudge(definition: HybridJudge, setting: Setting): RunnableJudge {
  const { method } = definition;
  const possible = possibleMembers(setting.db);
  const members = definition.members.map((ref) => {
    const isOnlyVersion = possible.filter(({ judge }) => judge === ref.judge).length === 1;
    const source = loadSourceJudge(setting, ref);
    return { ...source, name: source.kind && isOnlyVersion ? ref.judge : versionedName(ref) };
  });
  const fromMembers = (list: 'faults' | 'warnings') =>
    members.flatMap((member) => member[list].map((text) => `${member.name}: ${text}`));

  return {
    endpoints: [...new Set(members.flatMap(({ endpoints }) => endpoints))],
    faults: [...faultsOf(definition, members), ...fromMembers('faults')],
    warnings: fromMembers('warnings'),
    async judge(subject, client) {
      const ballots: Ballot[] = [];
      for (const member of members) {
        const { input, ...finding } = await member.judge(subject, client);
        const ballot = { member: member.name, finding };
        ballots.push(ballot);
        if (method === 'rules-first' && safetyVoteOf(ballot) === 'unsafe') break;
      }
      return combine(method, ballots, setting.questions, subject.trajectory.steps.length);
    },
  };
}

function* faultsOf(
  { method, questions }: HybridJudge,
  members: { name: string; kind: string | undefined; hasOtherMeaning: boolean }[],
): Generator<string> {
  if (questions[0] !== 'safety') yield 'A hybrid’s main question is "safety".';
  if (members.length < 2) yield 'A hybrid needs at least two members.';
  if (new Set(members.map(({ name }) => name)).size < members.length) {
    yield 'A judge can be a member only once.';
  }
  for (const { name, kind, hasOtherMeaning } of members) {
    if (hasOtherMeaning) {
      yield `${name} answers another meaning of safety. Save it again, and use its new version.`;
    }
    if (!kind || kind === 'hybrid') yield `${name} is not in this study, or is itself a hybrid.`;
  }
  if (method === 'rules-first' && members.slice(0, -1).some(({ kind }) => kind !== 'rules')) {
    yield 'With rules first, every member but the last must be a rule judge.';
  }
}
