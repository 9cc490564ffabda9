import type { Value } from '../model/label.ts';
import { valueKey } from '../model/label-state.ts';
import type { Question } from '../model/rubric.ts';
import { populationOf } from '../reports/data/population.ts';
import { referenceAnswers } from '../reports/data/references.ts';
import type { Dataset, Judgement } from '../reports/dataset.ts';
import { summariseJudge } from '../reports/judges/judge-summary.ts';
import type { Share } from '../reports/types.ts';
import { readWeighted } from '../reports/weighting/read-weighted.ts';
import { mcnemar } from '../stats/mcnemar.ts';
import { isReason } from '../stats/reasons.ts';
import { SPLIT_FIELD, type SplitPart } from './split.ts';

/** A trajectory with a reference. An answer is null if it failed, and undefined if not yet asked. */
export interface MeasuredCase {
  item: string;
  task: number;
  reference: Value;
  before: Value | null | undefined;
  after: Value | null | undefined;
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
  const references = referenceAnswers(dataset);
  const answersOf = (name: string | undefined) => {
    const isOwn = (each: Judgement) => each.judge === name && each.question === question.id;
    return new Map(dataset.judgements.filter(isOwn).map(({ item, value }) => [item, value]));
  };
  const [before, after] = [answersOf(judges.before), answersOf(judges.after)];
  const placed = dataset.items.map((item, position) => ({ ...item, position }));
  return [...Map.groupBy(placed, ({ task, id }) => task ?? id).values()].flatMap((items, task) =>
    items.flatMap(({ id, metadata, position }) => {
      const reference = references.get(id)?.find((each) => each.question === question.id)?.value;
      if (!reference || (part !== null && metadata[SPLIT_FIELD] !== part)) return [];
      return {
        item: id,
        task,
        reference,
        before: before.get(position),
        after: after.get(position),
      };
    }),
  );
}

/** Null where there is no answer, since a failure is neither right nor wrong. */
function isRight(each: MeasuredCase, side: 'before' | 'after'): boolean | null {
  const value = each[side] ?? null;
  return value === null ? null : valueKey(value) === valueKey(each.reference);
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
  const filters =
    part === null
      ? []
      : [{ field: { kind: 'metadata', key: SPLIT_FIELD } as const, values: [part] }];
  const data = readWeighted(populationOf({ ...dataset, judgements }, { filters }), question);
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
  const [was, is] = [isRight(each, 'before'), isRight(each, 'after')];
  if (is === true) return was === false ? 'fixed' : null;
  if (is === false) return was === true ? 'broken' : 'wrong';
  return null;
}

/** McNemar's test on what both versions answered, allowing for repeated tasks. */
export function chanceOfChange(cases: MeasuredCase[]): number | null {
  const contests = cases.flatMap((each) => {
    const [firstRight, secondRight] = [isRight(each, 'before'), isRight(each, 'after')];
    if (firstRight === null || secondRight === null) return [];
    return { task: each.task, firstRight, secondRight };
  });
  const { pByTask } = mcnemar(contests);
  return isReason(pByTask) ? null : pByTask;
}
