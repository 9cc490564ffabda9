import { weightOf } from '../stats/inclusion.ts';
import { type Lead, simultaneousInterval } from '../stats/many-comparisons.ts';
import { isReason } from '../stats/reasons.ts';
import { referenceMaking } from './extreme-answers.ts';
import { isOpen, type Judge, type QuestionData, type Unit } from './question-data.ts';
import { reasonFor } from './to-estimate.ts';
import type { BestJudge, JudgeSummary } from './types.ts';

/** One item that two judges were both asked about. */
interface Contest {
  unit: Unit;
  /** Classes weigh the same, so that a judge cannot win by never flagging. */
  group: number;
  /** 1 if only the leader is right, and −1 if only its rival is. */
  lead: number;
}

/** Balanced accuracy where the question has a positive answer, and otherwise accuracy. */
export function meritOf({ balancedAccuracy, accuracy }: JudgeSummary): number {
  return balancedAccuracy.value ?? accuracy.value ?? -1;
}

/** A judge is the best only if it beats every other on their shared items, whatever is missing. */
export function bestJudge(data: QuestionData, summaries: Record<string, JudgeSummary>): BestJudge {
  const merits = new Map(Object.entries(summaries).map(([name, each]) => [name, meritOf(each)]));
  const merit = ({ name }: Judge) => merits.get(name) ?? -1;
  const [leader, ...rivals] = data.judges
    .filter((judge) => merit(judge) >= 0)
    .sort((a, b) => merit(b) - merit(a));
  if (!leader || rivals.length === 0) {
    return {
      judge: null,
      contenders: leader ? [leader.name] : [],
      ...reasonFor('nothing_to_compare'),
    };
  }
  const beats = (rival: Judge, atWorst: boolean) => {
    const lead = leadOver(contestsOf(data, leader, rival, atWorst));
    const { interval } = simultaneousInterval(lead, rivals.length + 1);
    return !isReason(interval) && interval.low > 0;
  };
  const unbeaten = rivals.filter((rival) => !beats(rival, true));
  const contenders = [leader, ...unbeaten].map(({ name }) => name);
  if (unbeaten.length === 0) return { judge: leader.name, contenders };
  const code = unbeaten.every((rival) => beats(rival, false)) ? 'missing_answers' : 'too_close';
  return { judge: null, contenders, ...reasonFor(code) };
}

/** `atWorst`, each failure and each missing reference goes the rival's way. Otherwise they are left out. */
function contestsOf(data: QuestionData, leader: Judge, rival: Judge, atWorst: boolean): Contest[] {
  const { positive } = data.codebook;
  const [ownFailures, theirFailures] = [new Set(leader.failures), new Set(rival.failures)];
  return data.units.flatMap((unit) => {
    const [own, theirs] = [leader.byUnit[unit.index], rival.byUnit[unit.index]];
    const isAsked = (own || ownFailures.has(unit)) && (theirs || theirFailures.has(unit));
    const isWhole = own && theirs && unit.reference !== null;
    if (!isAsked || (unit.reference === null && !isOpen(unit)) || !(isWhole || atWorst)) return [];
    const reference =
      unit.reference ??
      (theirs && referenceMaking(data, unit, theirs.verdict, true)) ??
      (own && referenceMaking(data, unit, own.verdict, false)) ??
      positive ??
      0;
    const lead =
      Number(own?.verdict === reference) - Number(!theirs || theirs.verdict === reference);
    return { unit, group: Number(reference === positive), lead };
  });
}

function leadOver(contests: Contest[]): Lead {
  const groups = [...Map.groupBy(contests, ({ group }) => group).values()];
  const byTask = new Map<number, number>();
  let [value, step] = [0, 0];
  const heaviest = contests.reduce((most, { unit }) => Math.max(most, weightOf(unit)), 0);
  for (const group of groups) {
    const whole = group.reduce((sum, { unit }) => sum + weightOf(unit), 0);
    const mean = group.reduce((sum, { unit, lead }) => sum + weightOf(unit) * lead, 0) / whole;
    for (const { unit, lead } of group) {
      const influence = (weightOf(unit) * (lead - mean)) / whole / groups.length;
      byTask.set(unit.task, (byTask.get(unit.task) ?? 0) + influence);
    }
    value += mean / groups.length;
    step = Math.max(step, heaviest / whole / groups.length);
  }
  return { value, influences: Float64Array.from(byTask.values()), size: byTask.size, step };
}
