import { type VoteSet, voteSetOf } from '../../stats/votes.ts';
import { memoize } from '../../util/memoize.ts';
import {
  type AnswerWithReference,
  type JudgeData,
  lacksReference,
  type QuestionData,
  type Unit,
  withMarked,
} from '../data/question-data.ts';
import { gapsOf, undecidedIn } from '../judges/judge-gaps.ts';
import { asValidationSet } from '../weighting/validation-set.ts';
import type { Scenarios } from './bounds.ts';
import { commonest, leadingIn, opposite, referenceMaking } from './extreme-answers.ts';

/** One extreme way for a judge's missing answers, and the missing references, to have gone. */
interface Filling {
  isRight: boolean;
  /** Also fills in the judge's own gaps, and a table's blank cells. */
  withGaps: boolean;
  /** The reference to assume for an item that has no reference and no verdict. */
  fallback: number;
}

function filled(data: QuestionData, judge: JudgeData, filling: Filling): JudgeData {
  const { isRight, withGaps, fallback } = filling;
  const failed = withGaps ? gapsOf(data, judge) : new Set();
  const isUndecided = withGaps ? undecidedIn(data) : lacksReference;
  // A blank cell was in no sample, so its weight is 1.
  const ofBlank = judge.marked[0]?.inclusion && { weight: 1, stratum: { name: '', size: 0 } };
  const isGraded = judge.marked.some(({ probability }) => probability !== null);
  const scores = judge.marked.flatMap(({ score }) => score ?? []);
  const ends = [Math.min, Math.max].map((pick) =>
    scores.reduce((a, b) => pick(a, b), scores[0] ?? 0),
  );
  const marked = data.units.flatMap((unit): AnswerWithReference[] | AnswerWithReference => {
    if (unit.reference === null && !isUndecided(unit)) return [];
    const [answer, inclusion] = [judge.byUnit[unit.index], unit.inclusion ?? ofBlank];
    if (answer) {
      const reference = answer.reference ?? referenceMaking(data, unit, answer.verdict, isRight);
      return { ...answer, inclusion, reference };
    }
    if (!failed.has(unit)) return [];
    const { task, panel } = unit;
    const reference = unit.reference ?? fallback;
    const verdict = isRight ? reference : opposite(data, reference);
    const flags = Number(verdict === data.codebook.positive);
    const probability = isGraded ? flags : null;
    const score = scores.length > 0 ? (ends[flags] ?? null) : null;
    return { task, inclusion, panel, unit, reference, verdict, probability, score };
  });
  return withMarked(judge, marked);
}

/** The judge with every missing answer going against it. */
export function atItsWorst(data: QuestionData, judge: JudgeData): JudgeData {
  const isMissing = judge.answers.some(({ unit }) => lacksReference(unit));
  return isMissing ? filled(data, judge, { isRight: false, withGaps: false, fallback: 0 }) : judge;
}

/**
 * The judge as it would be if it were wrong on every item that lacks a reference, and if it were
 * right. Its failures are filled in the same way, but only for the bounds, since a failure is not
 * an answer.
 */
export function judgeScenarios(
  data: QuestionData,
  judge: JudgeData,
): Record<keyof Scenarios<JudgeData>, JudgeData[]> {
  if (data.question.type === 'text') return { inInterval: [], boundsOnly: [] };
  const both = (withGaps: boolean, fallback = commonest(data)) =>
    [false, true].map((isRight) => filled(data, judge, { isRight, withGaps, fallback }));
  const isUndecided = undecidedIn(data);
  const gaps = [...gapsOf(data, judge)].filter(
    (unit) => unit.reference !== null || isUndecided(unit),
  );
  const hasBlanks = isUndecided !== lacksReference;
  const mayBeEnriched = data.balance?.mayBeEnriched && !data.population.options.unweighted;
  return {
    inInterval: [
      ...(judge.answers.some(({ unit }) => lacksReference(unit)) ? both(false) : []),
      ...(mayBeEnriched ? asValidationSet(data, judge) : []),
    ],
    boundsOnly: [
      ...(gaps.length > 0 || hasBlanks ? both(true) : []),
      ...(gaps.some(isUndecided) ? both(true, opposite(data, commonest(data))) : []),
    ],
  };
}

/** Two judges as they would be if every missing reference went the first one's way, or the second's. */
export function pairScenarios(
  data: QuestionData,
  ...pair: [JudgeData, JudgeData]
): [JudgeData, JudgeData][] {
  const isShared = ({ index }: Unit) => pair.every(({ byUnit }) => byUnit[index]);
  if (!data.units.some((unit) => lacksReference(unit) && isShared(unit))) return [];
  const units = data.units.filter((unit) => unit.reachedBy.length > 0 && isShared(unit));
  return pair.map((favoured) => {
    const sideOf = (judge: JudgeData) => {
      const marked = units.flatMap((unit) => {
        const [own, deciding] = [judge.byUnit[unit.index], favoured.byUnit[unit.index]];
        if (!own || !deciding) return [];
        return {
          ...own,
          reference: unit.reference ?? referenceMaking(data, unit, deciding.verdict, true),
        };
      });
      return withMarked(judge, marked);
    };
    return [sideOf(pair[0]), sideOf(pair[1])];
  });
}

/** How many raters were asked about an item that another rater answered, and gave no answer. */
export function unansweredOn({ reachedBy, panel }: Unit): number {
  if (panel.votes.length === 0 || reachedBy.length === panel.votes.length) return 0;
  const raters = reachedBy.filter(({ role }) => role === 'rating').map(({ rater }) => rater);
  return new Set(raters).size - panel.votes.length;
}

/**
 * The shared items as they would be if the raters who gave no answer had all disagreed, and if they
 * had all agreed.
 */
export function agreementScenarios(data: QuestionData): Unit[][] {
  const { units, shared, question } = data;
  if (question.type === 'text' || !units.some((unit) => unansweredOn(unit) > 0)) return [];
  const isWeighted = shared[0]?.inclusion !== undefined;
  const counted = new Map(shared.map((unit) => [unit.index, unit]));
  return [false, true].map((agrees) => {
    const withMore = memoize((panel: VoteSet) =>
      memoize((length: number) => {
        const usual = leadingIn(data, panel)[0] ?? 0;
        const vote = {
          rater: data.raters.length,
          category: agrees ? usual : opposite(data, usual),
        };
        return voteSetOf([...panel.votes, ...Array.from({ length }, () => vote)]);
      }),
    );
    return units.flatMap((each) => {
      const [unit, more] = [counted.get(each.index) ?? each, unansweredOn(each)];
      if (more === 0) return counted.has(each.index) ? unit : [];
      if (isWeighted && !unit.inclusion) return [];
      return { ...unit, panel: withMore(unit.panel)(more) };
    });
  });
}
