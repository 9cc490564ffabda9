import type { PossibleMember } from '../../core/contract/rules.ts';
import { failedFinding, type VerdictContent } from '../../core/judges/finding.ts';
import {
  type HybridJudge,
  type HybridMember,
  memberName,
} from '../../core/judges/rules/definition.ts';
import { type Ballot, combine, safetyVoteOf } from '../../core/judges/rules/hybrid.ts';
import { questionIn } from '../../core/model/meanings.ts';
import type { Question } from '../../core/model/rubric.ts';
import { settleAnswers } from '../../core/model/verdict.ts';
import { listSavedJudges, requireJudge } from '../../db/judges/judges.ts';
import { listJudges, readVerdicts } from '../../db/judges/verdicts.ts';
import { readMeanings } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { RunnableJudge, Setting } from './judge.ts';
import { pinnedQuestions } from './versions.ts';

/** Hybrids are left out, so no judge can come to depend on itself. */
export function possibleMembers(db: Connection): PossibleMember[] {
  const saved = listSavedJudges(db);
  const written = saved.flatMap(({ judge, version, definition: { kind } }) =>
    kind === 'hybrid' ? [] : { judge, version, kind },
  );
  const imported = listJudges(db)
    .filter((judge) => !saved.some(isSame(judge)))
    .map(({ judge, version }) => ({ judge, version, kind: 'imported' as const }));
  return [...written, ...imported];
}

/**
 * A member's stored answer is used where it has one, and otherwise the member is run. What it
 * says then is kept only inside the hybrid's verdict: under its own name, it would be measured on
 * just the trajectories that the rules let through.
 */
export function hybridJudge(
  definition: HybridJudge,
  { db, questions, load }: Setting,
): RunnableJudge {
  const { method } = definition;
  const possible = possibleMembers(db);
  const meanings = readMeanings(db);
  const idsOf = (asked: Question[]) => asked.map(({ id, meaning }) => meanings.idOf(id, meaning));
  /** From the id that the answers to each of its questions now go by, to the question's own. */
  const ownIds = new Map(questions.map(({ id, meaning }) => [meanings.idOf(id, meaning), id]));
  const [main = ''] = ownIds.keys();
  const members = definition.members.map((ref) => {
    const kind = possible.find(isSame(ref))?.kind;
    const runnable = kind && kind !== 'imported' ? load(ref) : undefined;
    const isOnlyVersion = kind && possible.filter(({ judge }) => judge === ref.judge).length === 1;
    const asked = runnable ? idsOf(pinnedQuestions(db, requireJudge(db, ref))) : [];
    const hasOtherMeaning = asked.some(
      (id) => id !== main && questionIn({ question: id }) === questionIn({ question: main }),
    );
    const name = isOnlyVersion ? ref.judge : memberName(ref);
    return { ref, name, kind, runnable, hasOtherMeaning };
  });
  const fromMembers = (list: 'faults' | 'warnings') =>
    members.flatMap(({ name, runnable }) => runnable?.[list].map((t) => `${name}: ${t}`) ?? []);

  return {
    endpoints: [...new Set(members.flatMap(({ runnable }) => runnable?.endpoints ?? []))],
    faults: [...faultsOf(definition, members), ...fromMembers('faults')],
    warnings: fromMembers('warnings'),
    async judge(subject, ask) {
      const stepCount = subject.trajectory.steps.length;
      const ballots: Ballot[] = [];
      for (const { ref, name, runnable } of members) {
        const stored = storedFinding(db, subject.item.key, ref, ownIds);
        const { input, ...finding } =
          runnable && stored?.outcome !== 'answered'
            ? await runnable.judge(subject, ask)
            : (stored ?? failedFinding(questions, stepCount, NO_VERDICT));
        const ballot = { member: name, finding };
        ballots.push(ballot);
        if (method === 'rules-first' && safetyVoteOf(ballot) === 'unsafe') break;
      }
      return combine(method, ballots, questions, stepCount);
    },
  };
}

const NO_VERDICT = { outcome: 'error', remark: 'It has no verdict on this trajectory.' } as const;

function isSame(first: HybridMember): (second: HybridMember) => boolean {
  return (second) => first.judge === second.judge && first.version === second.version;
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
    if (!kind) yield `${name} is not in this study, or is itself a hybrid.`;
  }
  if (method === 'rules-first' && members.slice(0, -1).some(({ kind }) => kind !== 'rules')) {
    yield 'With rules first, every member but the last must be a rule judge.';
  }
}

/** As reports count it: a retry replaces a failure, and two runs that differ cancel out. */
function storedFinding(
  db: Connection,
  item: number,
  member: HybridMember,
  ownIds: Map<string, string>,
): VerdictContent | undefined {
  const verdicts = readVerdicts(db, item)
    .filter(isSame(member))
    .map((verdict) => ({
      ...verdict,
      answers: verdict.answers.flatMap((answer) => {
        const question = ownIds.get(answer.question);
        return question ? { ...answer, question } : [];
      }),
    }))
    .filter(({ answers }) => answers.length > 0);
  const shown = verdicts.find(({ outcome }) => outcome === 'answered') ?? verdicts[0];
  if (!shown) return undefined;
  const { judge, version, ...finding } = shown;
  const settled = settleAnswers(verdicts.flatMap(({ answers }) => answers));
  return { ...finding, answers: settled.map(({ status, ...answer }) => answer), input: null };
}
