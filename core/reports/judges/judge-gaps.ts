import { isWrong } from '../../model/reference.ts';
import { addTo, countOf } from '../../stats/arrays.ts';
import { chanceOfImbalance } from '../../stats/balance.ts';
import { memoize } from '../../util/memoize.ts';
import {
  failedUnits,
  type JudgeAnswer,
  type JudgeData,
  lacksReference,
  type QuestionData,
  type Unit,
} from '../data/question-data.ts';

/**
 * The p-value below which the items that a judge skipped count as different from those that it
 * judged.
 */
const UNEVEN = 0.005;
/**
 * If imported labels cover this share of the items, the rest were more likely left blank than not
 * drawn.
 */
const NEARLY_ALL = 0.9;

const known = new WeakMap<QuestionData, (judge: JudgeData) => Unit[]>();

/**
 * The labelled items that a judge has no verdict on, if they differ from the items that it judged.
 * That happens if it was run only on another judge's flags or errors, or if its failures were dropped from a
 * file. Runs that it never saw are left out, and so are items that are missing as if at random.
 */
export function passedOverBy(data: QuestionData, judge: JudgeData): Unit[] {
  // A judge whose missing answers have been filled in has no gaps.
  if (!data.judges.includes(judge)) return [];
  const find = known.get(data) ?? memoize((each: JudgeData) => findPassedOver(data, each));
  known.set(data, find);
  return find(judge);
}

/** 1 for a wrong answer, 0 for a right one. */
function errorIn(answer: JudgeAnswer | undefined): number | null {
  if (!answer || answer.reference === null) return null;
  return Number(isWrong({ verdict: answer.verdict, reference: answer.reference }));
}

function findPassedOver(data: QuestionData, judge: JudgeData): Unit[] {
  const tried = judge.answers.length + judge.failures.length;
  if (tried === data.units.length) return [];
  const failed = failedUnits(judge);
  const wasAsked = (unit: Unit) => judge.byUnit[unit.index] !== undefined || failed.has(unit);
  const runs = new Set(judge.marked.map(({ unit }) => unit.entry.run));
  const referenced = data.units.filter(
    ({ reference, entry }) => reference !== null && runs.has(entry.run),
  );
  const isUneven = (levelOf: (unit: Unit) => number | null | undefined) => {
    const counts = {
      pool: new Float64Array(data.codebook.size),
      labelled: new Float64Array(data.codebook.size),
    };
    for (const unit of referenced) {
      const level = levelOf(unit) ?? null;
      if (level === null) continue;
      addTo(counts.pool, level, 1);
      if (wasAsked(unit)) addTo(counts.labelled, level, 1);
    }
    return chanceOfImbalance(counts) < UNEVEN;
  };
  const differs =
    isUneven(({ reference }) => reference) ||
    data.judges.some(
      ({ byUnit }) =>
        isUneven(({ index }) => byUnit[index]?.verdict) ||
        isUneven(({ index }) => errorIn(byUnit[index])),
    );
  return differs ? referenced.filter((unit) => !wasAsked(unit)) : [];
}

/** Every labelled item on which the judge's answer is missing. */
export function gapsOf(data: QuestionData, judge: JudgeData): ReadonlySet<Unit> {
  const passedOver = passedOverBy(data, judge);
  return passedOver.length === 0 ? failedUnits(judge) : new Set([...judge.failures, ...passedOver]);
}

/**
 * Makes a test for the items that raters left without a reference, including a table's few blank
 * cells.
 */
export function undecidedIn({ balance, units, question }: QuestionData): (unit: Unit) => boolean {
  const isNearlyAll =
    balance?.isImported &&
    !question.when &&
    countOf(units, ({ reachedBy }) => reachedBy.length > 0) >= NEARLY_ALL * units.length;
  return isNearlyAll ? ({ reference }) => reference === null : lacksReference;
}
