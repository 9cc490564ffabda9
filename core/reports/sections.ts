/** The sections of a report on one question. Each can be worked out, and cached, by itself. */
import { countTasks } from '../stats/task-mean.ts';
import { summariseAgreement } from './agreement/agreement.ts';
import { countExcluded, describeBasis, describeReference } from './data/basis.ts';
import type { JudgeData, QuestionData } from './data/question-data.ts';
import { describeRaterBaseline } from './judges/beside-raters.ts';
import { bestJudge } from './judges/best-judge.ts';
import { type Breakdowns, recallBreakdowns } from './judges/breakdowns.ts';
import { compareJudges } from './judges/comparisons.ts';
import { describeJudge, withoutCurves } from './judges/judge-report.ts';
import { summariseJudge } from './judges/judge-summary.ts';
import type { QuestionBasics } from './page-reports.ts';
import { trueRates } from './rates/true-rate.ts';
import type { QuestionSummary } from './types.ts';
import { sampleOf } from './weighting/sample-design.ts';
import {
  comparisonsOfWhole,
  describeSampledPart,
  judgesOfWholeAndPart,
} from './weighting/sampled-part.ts';

const FEW_TASKS = 20;

export function describeQuestion({ question, units }: QuestionData) {
  const { title, type, scope, options, positive, when } = question;
  const byTask = countTasks(units) < units.length;
  const labelledTasks = countTasks(units.filter(({ labels }) => labels.length > 0));
  return {
    title,
    type,
    scope,
    options: options.map(({ id, name }) => ({ id, name })),
    positive: type === 'binary' ? (positive ?? null) : null,
    when: when ?? null,
    byTask,
    fewTasks: byTask && labelledTasks > 0 && labelledTasks < FEW_TASKS,
  };
}

export function describeBasics(data: QuestionData): QuestionBasics {
  const { balance } = data;
  return {
    basis: describeBasis(data),
    excluded: countExcluded(data),
    reference: describeReference(data),
    trueRates: trueRates(data, sampleOf(data)),
    sampledPart: balance?.isPartial ? describeSampledPart(data, balance) : null,
  };
}

/** `Object.fromEntries` makes own properties, so a name such as `__proto__` is just a key. */
function byJudge<OfJudge>({ judges }: QuestionData, describe: (judge: JudgeData) => OfJudge) {
  return Object.fromEntries(judges.map((judge) => [judge.name, describe(judge)]));
}

/** Judges' figures as they stand for all of the items, and for the part that was sampled. */
interface JudgeSection<Whole, Part> {
  whole: Whole;
  part: Part | null;
}

export function summariseJudges(data: QuestionData) {
  const judges = byJudge(data, (judge) => summariseJudge(data, judge));
  const { whole, part } = judgesOfWholeAndPart(data, judges);
  return { whole: { judges: whole }, part: data.balance?.isPartial ? { judges: part } : null };
}

/** This is the slowest section, so `beforeJudge` gets a chance to stop it, by throwing. */
export function describeJudges(
  data: QuestionData,
  breakdowns: Breakdowns,
  beforeJudge: () => void,
) {
  const recallBy = recallBreakdowns(data, breakdowns);
  const judges = byJudge(data, (judge) => {
    beforeJudge();
    return describeJudge(data, judge, recallBy);
  });
  const { whole, part } = judgesOfWholeAndPart(data, judges, withoutCurves);
  const isPartial = data.balance?.isPartial;
  const compared = {
    comparisons: compareJudges(data),
    bestJudge: bestJudge(data, isPartial ? part : judges),
  };
  return {
    whole: {
      judges: whole,
      raterBaseline: describeRaterBaseline(data),
      ...comparisonsOfWhole(data, compared),
    },
    part: isPartial ? { judges: part, ...compared } : null,
  };
}

export function withJudges<Basics extends QuestionBasics, Whole, Part>(
  { sampledPart, ...basics }: Basics,
  { whole, part }: JudgeSection<Whole, Part>,
) {
  return { ...basics, ...whole, sampledPart: sampledPart && part && { ...sampledPart, ...part } };
}

export function summariseQuestion(data: QuestionData): QuestionSummary {
  const agreement = summariseAgreement(data);
  return { ...withJudges(describeBasics(data), summariseJudges(data)), agreement };
}

/**
 * Whether a verdict can move the raters' agreement. It can where the labelled items are weighted
 * to match the rest, and where a judge can add steps or kinds of answer to those that raters gave.
 */
export function agreementUsesVerdicts({ balance, codebook, question }: QuestionData): boolean {
  const hasFixedAnswers = codebook.isChoice || question.type === 'text';
  return !hasFixedAnswers || question.scope === 'step' || Boolean(balance?.differsBy.length);
}
