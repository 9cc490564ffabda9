import { altTest } from '../../stats/alt-test.ts';
import { isReason } from '../../stats/reasons.ts';
import { masiDistance } from '../../stats/set-distance.ts';
import { majorityOf, type VotedItem, type VoteSet } from '../../stats/votes.ts';
import { memoize } from '../../util/memoize.ts';
import {
  type JudgeAnswer,
  type JudgeData,
  onceEach,
  type QuestionData,
  type Unit,
} from '../data/question-data.ts';
import { missing } from '../estimates/to-estimate.ts';
import type { Section } from '../estimates/types.ts';
import { matchDifferences, matchEstimates, resampleOn } from './match-estimates.ts';
import type { AltTest, BesideRaters, RaterBaseline } from './types.ts';

/**
 * For each answer on an item: how many raters gave it, and the majority once one of those raters is
 * held out.
 */
function heldOutTargets(panel: VoteSet) {
  return panel.counts.flatMap(({ category, count }) => {
    const target = majorityOf(panel, category);
    return target === null ? [] : { own: category, count, target };
  });
}

/** The items on which some rater can be held out and the others still have a majority. */
export function withHeldOutTarget<Item extends VotedItem>(shared: Item[]) {
  const targetsOf = memoize(heldOutTargets);
  return shared.filter(({ panel }) => targetsOf(panel).length > 0);
}

/** The judge's answers on the items that agreement is measured on, with those items' weights. */
export function sharedAnswers({ shared }: QuestionData, { byUnit }: JudgeData): JudgeAnswer[] {
  const answers: JudgeAnswer[] = [];
  for (const { index, inclusion } of shared) {
    const answer = byUnit[index];
    if (answer) answers.push(answer.inclusion === inclusion ? answer : { ...answer, inclusion });
  }
  return answers;
}

/** Scores `answerOf` against the other raters' majority, once for each rater who is held out. */
function scoreHeldOut<Item extends VotedItem>(
  data: QuestionData,
  items: Item[],
  answerOf: (item: Item, own: number) => number,
) {
  const targetsOf = memoize(heldOutTargets);
  return resampleOn(data, items, (item, match) => {
    for (const { own, count, target } of targetsOf(item.panel))
      match(target, answerOf(item, own), count);
  });
}

const scoreRaters = (data: QuestionData, items: VotedItem[]) =>
  scoreHeldOut(data, items, (_, own) => own);

const baselineOf = onceEach((data, shared: Unit[]) => {
  const units = withHeldOutTarget(shared);
  return { items: units.length, scores: scoreRaters(data, units) };
});

export function describeRaterBaseline(data: QuestionData): Section<RaterBaseline> {
  const { items, scores } = baselineOf(data, data.shared);
  return items === 0 ? missing('no_overlap') : { items, ...matchEstimates(scores) };
}

export function describeBesideRaters(data: QuestionData, judge: JudgeData): Section<BesideRaters> {
  const answers = withHeldOutTarget(sharedAnswers(data, judge));
  if (answers.length === 0) return missing('no_overlap');
  const ofJudge = scoreHeldOut(data, answers, ({ verdict }) => verdict);
  const baseline = baselineOf(data, data.shared);
  const ofRater = baseline.items === answers.length ? baseline.scores : scoreRaters(data, answers);
  return {
    items: answers.length,
    judge: matchEstimates(ofJudge),
    rater: matchEstimates(ofRater),
    difference: matchDifferences(ofJudge, ofRater),
  };
}

export function describeAltTest(data: QuestionData, judge: JudgeData): Section<AltTest> {
  if (data.question.type === 'text') return missing('not_applicable');
  const { epsilon } = data.population.options;
  const { scoring, loss } = scoringOf(data);
  const result = altTest(sharedAnswers(data, judge), data.raters.length, { loss, epsilon });
  if (isReason(result)) return missing(result);
  const raters = result.raters.map((each) => ({ ...each, rater: data.raters[each.rater] ?? '' }));
  return { epsilon, scoring, ...result, raters };
}

function scoringOf({ question, codebook }: QuestionData): {
  scoring: AltTest['scoring'];
  loss: (first: number, second: number) => number;
} {
  if (question.type === 'multiple') {
    return { scoring: 'masi', loss: codebook.distanceBy(masiDistance) };
  }
  if (question.type !== 'ordinal') return { scoring: 'accuracy', loss: (a, b) => Number(a !== b) };
  const numberOf = (category: number) => codebook.numbers?.[category] ?? category;
  return { scoring: 'neg_rmse', loss: (a, b) => (numberOf(a) - numberOf(b)) ** 2 };
}
