import type { Value } from '../model/label.ts';
import { EVERY_LABEL, isWrong } from '../model/reference.ts';
import type { Question } from '../model/rubric.ts';
import { narrow, populationOf } from '../reports/data/population.ts';
import { failedUnits, isMarked, readQuestion, type Unit } from '../reports/data/question-data.ts';
import type { Dataset, Judgement } from '../reports/dataset.ts';
import type { Share } from '../reports/estimates/types.ts';
import { summariseJudge } from '../reports/judges/judge-summary.ts';
import { readWeighted } from '../reports/weighting/read-weighted.ts';
import { mcnemar } from '../stats/mcnemar.ts';
import { isReason } from '../stats/reasons.ts';
import { SPLIT_FIELD, type SplitPart } from './split.ts';

/** One version's answer. Both are null if it failed, which is neither right nor wrong. */
interface VersionAnswer {
  value: Value | null;
  isRight: boolean | null;
}

/** A trajectory with a reference. A version that has not been asked has no answer. */
export interface MeasuredCase {
  item: string;
  task: number;
  reference: Value;
  before: VersionAnswer | undefined;
  after: VersionAnswer | undefined;
}

export interface VersionFigures {
  failed: number;
  accuracy: Share;
  /** Null unless the question has a positive option. */
  recall: Share | null;
  specificity: Share | null;
}

export type Change = 'fixed' | 'broken' | 'wrong';

/** Attempts at one task come together, as the statistics need. Judges go by their report names. */
export function casesOf(
  dataset: Dataset,
  question: Question,
  part: SplitPart | null,
  judges: { before?: string; after?: string },
): MeasuredCase[] {
  const { units, codebook, ...data } = readQuestion(populationOf(dataset, EVERY_LABEL), question);
  function answerOf(name: string | undefined, unit: Unit): VersionAnswer | undefined {
    const judge = data.judges.find((each) => each.name === name);
    const answer = judge?.byUnit[unit.index];
    if (answer && isMarked(answer)) {
      return { value: codebook.decode(answer.verdict), isRight: !isWrong(answer) };
    }
    return judge && failedUnits(judge).has(unit) ? { value: null, isRight: null } : undefined;
  }
  return units.flatMap((unit) => {
    const { id, metadata } = unit.entry.item;
    const reference = codebook.decode(unit.reference);
    if (reference === null || (part !== null && metadata[SPLIT_FIELD] !== part)) return [];
    const [before, after] = [answerOf(judges.before, unit), answerOf(judges.after, unit)];
    return { item: id, task: unit.task, reference, before, after };
  });
}

/**
 * The versions' figures as a report counts them, with its weights and bounds. Each is scored only
 * where all of them were asked, or a difference between them could be the sample's.
 */
export function figuresOf(
  dataset: Dataset,
  question: Question,
  part: SplitPart | null,
  names: string[],
): { figures: VersionFigures[]; isOfPart: boolean } {
  const isOwn = (each: Judgement) => names.includes(each.judge) && each.question === question.id;
  const asked = Map.groupBy(dataset.judgements.filter(isOwn), ({ item }) => item);
  const judgements = dataset.judgements.filter(
    (each) => !isOwn(each) || asked.get(each.item)?.length === new Set(names).size,
  );
  const whole = populationOf({ ...dataset, judgements }, {});
  const population = part ? narrow(whole, { kind: 'metadata', key: SPLIT_FIELD }, [part]) : whole;
  const data = readWeighted(population, question);
  const figures = names.map((name) => {
    const none = { name, answers: [], marked: [], failures: [], byUnit: [] };
    const judge = data.judges.find((each) => each.name === name) ?? none;
    const { failed, accuracy, recall, specificity } = summariseJudge(data, judge);
    const isBinary = question.positive !== undefined;
    return {
      failed,
      accuracy,
      recall: isBinary ? recall : null,
      specificity: isBinary ? specificity : null,
    };
  });
  return { figures, isOfPart: data.balance?.isPartial ?? false };
}

export function changeIn(each: MeasuredCase): Change | null {
  const [was, is] = [each.before?.isRight, each.after?.isRight];
  if (is === true) return was === false ? 'fixed' : null;
  if (is === false) return was === true ? 'broken' : 'wrong';
  return null;
}

/** McNemar's test on what both versions answered, allowing for repeated tasks. */
export function chanceOfChange(cases: MeasuredCase[]): number | null {
  const contests = cases.flatMap((each) => {
    const [firstRight, secondRight] = [each.before?.isRight ?? null, each.after?.isRight ?? null];
    if (firstRight === null || secondRight === null) return [];
    return { task: each.task, firstRight, secondRight };
  });
  const { pByTask } = mcnemar(contests);
  return isReason(pByTask) ? null : pByTask;
}
