import { isWrong } from '../../model/reference.ts';
import { sumOf } from '../../stats/arrays.ts';
import { weightOf } from '../../stats/inclusion.ts';
import { type Lead, simultaneousInterval } from '../../stats/many-comparisons.ts';
import { isReason } from '../../stats/reasons.ts';
import {
  type JudgeAnswer,
  type JudgeData,
  lacksReference,
  type QuestionData,
  type Unit,
} from '../data/question-data.ts';
import { referenceMaking } from '../estimates/extreme-answers.ts';
import { reasonFor } from '../estimates/to-estimate.ts';
import { gapsOf } from './judge-gaps.ts';
import type { BestJudge, JudgeSummary } from './types.ts';

/** One item that two judges were both asked about. */
interface SharedItem {
  unit: Unit;
  /** The item's class. Classes weigh the same, so that a judge cannot win by never flagging. */
  group: number;
  /** 1 if only the leader is right, and −1 if only its rival is. */
  lead: number;
}

/** Balanced accuracy where the question has a positive answer, and otherwise accuracy. */
export function accuracyOf({ balancedAccuracy, accuracy }: JudgeSummary): number {
  return balancedAccuracy.value ?? accuracy.value ?? -1;
}

/**
 * A judge is the best only if it beats every other on their shared items, however the missing
 * answers went.
 */
export function bestJudge(data: QuestionData, summaries: Record<string, JudgeSummary>): BestJudge {
  const accuracies = new Map(
    Object.entries(summaries).map(([name, each]) => [name, accuracyOf(each)]),
  );
  const accuracy = ({ name }: JudgeData) => accuracies.get(name) ?? -1;
  const [leader, ...rivals] = data.judges
    .filter((judge) => accuracy(judge) >= 0)
    .sort((a, b) => accuracy(b) - accuracy(a));
  if (!leader || rivals.length === 0) {
    return {
      judge: null,
      contenders: leader ? [leader.name] : [],
      ...reasonFor('nothing_to_compare'),
    };
  }
  // If the labels may have been chosen by their true answers, the weights may be wrong, so both
  // ways are tried.
  const weighings = data.balance?.mayBeEnriched ? [weightOf, () => 1] : [weightOf];
  const beats = (rival: JudgeData, atWorst: boolean) => {
    const items = sharedItems(data, leader, rival, atWorst);
    // With only one class, a judge that always gave that answer would win.
    const classes = new Set(
      items.filter(({ unit }) => unit.reference !== null).map(({ group }) => group),
    );
    if (data.codebook.positive !== null && classes.size < 2) return false;
    return weighings.every((weigh) => {
      const { interval } = simultaneousInterval(leadOver(items, weigh), rivals.length + 1);
      return !isReason(interval) && interval.low > 0;
    });
  };
  const unbeaten = rivals.filter((rival) => !beats(rival, true));
  const contenders = [leader, ...unbeaten].map(({ name }) => name);
  if (unbeaten.length === 0) return { judge: leader.name, contenders };
  const code = unbeaten.every((rival) => beats(rival, false)) ? 'missing_answers' : 'too_close';
  return { judge: null, contenders, ...reasonFor(code) };
}

/**
 * With `atWorst`, each failure and each missing reference counts for the rival. Otherwise both are
 * left out.
 */
function sharedItems(
  data: QuestionData,
  leader: JudgeData,
  rival: JudgeData,
  atWorst: boolean,
): SharedItem[] {
  const { positive } = data.codebook;
  const [ownFailures, theirFailures] = [gapsOf(data, leader), gapsOf(data, rival)];
  return data.units.flatMap((unit) => {
    const [own, theirs] = [leader.byUnit[unit.index], rival.byUnit[unit.index]];
    const isAsked = (own || ownFailures.has(unit)) && (theirs || theirFailures.has(unit));
    const isWhole = own && theirs && unit.reference !== null;
    if (!isAsked || (unit.reference === null && !lacksReference(unit)) || !(isWhole || atWorst))
      return [];
    const reference =
      unit.reference ??
      (theirs && referenceMaking(data, unit, theirs.verdict, true)) ??
      (own && referenceMaking(data, unit, own.verdict, false)) ??
      positive ??
      0;
    const isRight = ({ verdict }: JudgeAnswer) => !isWrong({ verdict, reference });
    const lead = Number(own !== undefined && isRight(own)) - Number(!theirs || isRight(theirs));
    return { unit, group: Number(reference === positive), lead };
  });
}

function leadOver(items: SharedItem[], weigh: (unit: Unit) => number): Lead {
  const groups = [...Map.groupBy(items, ({ group }) => group).values()];
  const byTask = new Map<number, number>();
  let [value, step] = [0, 0];
  const heaviest = items.reduce((most, { unit }) => Math.max(most, weigh(unit)), 0);
  for (const group of groups) {
    const whole = sumOf(group, ({ unit }) => weigh(unit));
    const mean = sumOf(group, ({ unit, lead }) => weigh(unit) * lead) / whole;
    for (const { unit, lead } of group) {
      const influence = (weigh(unit) * (lead - mean)) / whole / groups.length;
      byTask.set(unit.task, (byTask.get(unit.task) ?? 0) + influence);
    }
    value += mean / groups.length;
    step = Math.max(step, heaviest / whole / groups.length);
  }
  return { value, influences: Float64Array.from(byTask.values()), size: byTask.size, step };
}
