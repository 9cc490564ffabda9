import { isWrong } from '../../model/reference.ts';
import { aurocDifference } from '../../stats/auroc.ts';
import { difference } from '../../stats/bootstrap.ts';
import { holm } from '../../stats/many-comparisons.ts';
import { mcnemar } from '../../stats/mcnemar.ts';
import { isReason } from '../../stats/reasons.ts';
import { brierScore } from '../../stats/scoring-rules.ts';
import { countTasks, type OfTask } from '../../stats/task-mean.ts';
import {
  type AnswerWithReference,
  isMarked,
  type JudgeData,
  type QuestionData,
} from '../data/question-data.ts';
import { withBounds } from '../estimates/bounds.ts';
import { pairScenarios } from '../estimates/missing-answers.ts';
import { bootstrapped, missing, toEstimate, withoutInterval } from '../estimates/to-estimate.ts';
import type { Estimate } from '../estimates/types.ts';
import { gradeOf, rankedOf, scoreRangeOf } from './calibration.ts';
import { matchDifferences, resampleVerdicts } from './match-estimates.ts';
import type { JudgeComparison } from './types.ts';

/** Two judges' answers on one item that has a reference. */
interface AnswerPair extends OfTask {
  first: AnswerWithReference;
  second: AnswerWithReference;
  firstRight: boolean;
  secondRight: boolean;
}

export function meetingsOf({ marked }: JudgeData, { byUnit }: JudgeData): AnswerPair[] {
  const answerPairs: AnswerPair[] = [];
  for (const first of marked) {
    const second = byUnit[first.unit.index];
    if (!second || !isMarked(second)) continue;
    const { task, inclusion } = first;
    const firstRight = !isWrong(first);
    const secondRight = !isWrong(second);
    answerPairs.push({ task, inclusion, first, second, firstRight, secondRight });
  }
  return answerPairs;
}

export function compareJudges(data: QuestionData): JudgeComparison[] {
  if (data.question.type === 'text') return [];
  const comparisons = data.judges.flatMap((first, index) =>
    data.judges.slice(index + 1).map((second) => compare(data, first, second)),
  );
  return withAdjustedP(comparisons, ({ mcnemarP, mcnemarPByTask }) => mcnemarPByTask ?? mcnemarP);
}

/** Adjusts each p-value for the number of pairs that were tested. */
export function withAdjustedP<Pair>(pairs: Pair[], pOf: (pair: Pair) => Estimate) {
  const tested = pairs.filter((pair) => pOf(pair).value !== null);
  const adjusted = holm(tested.map((pair) => pOf(pair).value ?? 1));
  const byPair = new Map(
    tested.map((pair, index) => [pair, withoutInterval(adjusted[index] ?? 1)]),
  );
  return pairs.map((pair) => ({ ...pair, adjustedP: byPair.get(pair) ?? pOf(pair) }));
}

function compare(
  data: QuestionData,
  first: JudgeData,
  second: JudgeData,
): Omit<JudgeComparison, 'adjustedP'> {
  const answerPairs = meetingsOf(first, second);
  const { p, pByTask, ...counts } = mcnemar(answerPairs);
  const inInterval = pairScenarios(data, first, second).map((pair) => differences(data, ...pair));
  return {
    judges: [first.name, second.name],
    items: answerPairs.length,
    ...counts,
    mcnemarP: withoutInterval(p),
    mcnemarPByTask: countTasks(answerPairs) < answerPairs.length ? withoutInterval(pByTask) : null,
    difference: withBounds(differences(data, first, second, answerPairs), { inInterval }),
  };
}

function differences(
  data: QuestionData,
  first: JudgeData,
  second: JudgeData,
  answerPairs = meetingsOf(first, second),
): JudgeComparison['difference'] {
  const shared = sidesOf(answerPairs, first, second);
  return {
    ...matchDifferences(resampleVerdicts(data, shared[0]), resampleVerdicts(data, shared[1])),
    ...gradedDifferences(data, answerPairs, first, second),
  };
}

/**
 * If the shared items are all of a judge's answers, its own list is reused, whose results are
 * cached.
 */
function sidesOf(
  answerPairs: AnswerPair[],
  first: JudgeData,
  second: JudgeData,
): [AnswerWithReference[], AnswerWithReference[]] {
  const sideOf = ({ marked }: JudgeData, side: 'first' | 'second') =>
    marked.length === answerPairs.length
      ? marked
      : answerPairs.map((answerPair) => answerPair[side]);
  return [sideOf(first, 'first'), sideOf(second, 'second')];
}

function gradedDifferences(
  data: QuestionData,
  answerPairs: AnswerPair[],
  ...judges: [JudgeData, JudgeData]
) {
  const graded = answerPairs.filter(
    ({ first, second }) => !Number.isNaN(gradeOf(first) + gradeOf(second)),
  );
  const sides = sidesOf(graded, ...judges);
  const [first, second] = [rankedOf(data, sides[0]), rankedOf(data, sides[1])];
  if (isReason(first) || isReason(second)) {
    const reason = [first, second].find(isReason) ?? 'no_data';
    const none = missing(
      reason === 'no_data' && answerPairs.length > 0 ? 'no_probabilities' : reason,
    );
    return { auroc: none, brier: none };
  }
  const { draws } = data.population;
  return {
    auroc: toEstimate(aurocDifference(first, second)),
    brier: sides.some(scoreRangeOf)
      ? missing('not_probabilities')
      : bootstrapped(difference(brierScore(first, draws), brierScore(second, draws))),
  };
}
