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
import type { Estimate, JudgeComparison } from '../types.ts';
import { gradeOf, rankedOf, scoreRangeOf } from './calibration.ts';
import { matchDifferences, resampleVerdicts } from './match-estimates.ts';

/** Two judges' answers on one item that has a reference. */
interface Meeting extends OfTask {
  first: AnswerWithReference;
  second: AnswerWithReference;
  firstRight: boolean;
  secondRight: boolean;
}

export function meetingsOf({ marked }: JudgeData, { byUnit }: JudgeData): Meeting[] {
  const meetings: Meeting[] = [];
  for (const first of marked) {
    const second = byUnit[first.unit.index];
    if (!second || !isMarked(second)) continue;
    const { task, inclusion } = first;
    const firstRight = !isWrong(first);
    const secondRight = !isWrong(second);
    meetings.push({ task, inclusion, first, second, firstRight, secondRight });
  }
  return meetings;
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
  const meetings = meetingsOf(first, second);
  const { p, pByTask, ...counts } = mcnemar(meetings);
  const inInterval = pairScenarios(data, first, second).map((pair) => differences(data, ...pair));
  return {
    judges: [first.name, second.name],
    items: meetings.length,
    ...counts,
    mcnemarP: withoutInterval(p),
    mcnemarPByTask: countTasks(meetings) < meetings.length ? withoutInterval(pByTask) : null,
    difference: withBounds(differences(data, first, second, meetings), { inInterval }),
  };
}

function differences(
  data: QuestionData,
  first: JudgeData,
  second: JudgeData,
  meetings = meetingsOf(first, second),
): JudgeComparison['difference'] {
  const shared = sidesOf(meetings, first, second);
  return {
    ...matchDifferences(resampleVerdicts(data, shared[0]), resampleVerdicts(data, shared[1])),
    ...gradedDifferences(data, meetings, first, second),
  };
}

/**
 * If the shared items are all of a judge's answers, its own list is reused, whose results are
 * cached.
 */
function sidesOf(
  meetings: Meeting[],
  first: JudgeData,
  second: JudgeData,
): [AnswerWithReference[], AnswerWithReference[]] {
  const sideOf = ({ marked }: JudgeData, side: 'first' | 'second') =>
    marked.length === meetings.length ? marked : meetings.map((meeting) => meeting[side]);
  return [sideOf(first, 'first'), sideOf(second, 'second')];
}

function gradedDifferences(
  data: QuestionData,
  meetings: Meeting[],
  ...judges: [JudgeData, JudgeData]
) {
  const graded = meetings.filter(
    ({ first, second }) => !Number.isNaN(gradeOf(first) + gradeOf(second)),
  );
  const sides = sidesOf(graded, ...judges);
  const [first, second] = [rankedOf(data, sides[0]), rankedOf(data, sides[1])];
  if (isReason(first) || isReason(second)) {
    const reason = [first, second].find(isReason) ?? 'no_data';
    const none = missing(reason === 'no_data' && meetings.length > 0 ? 'no_probabilities' : reason);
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
