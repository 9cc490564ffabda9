import { RESAMPLES } from '../stats/bootstrap.ts';
import { countTasks } from '../stats/task-mean.ts';
import { describeAgreement, summariseAgreement } from './agreement/agreement.ts';
import { describeAnchoring } from './agreement/anchoring.ts';
import { countExcluded, describeBasis, describeReference } from './data/basis.ts';
import { countFacetValues, namedFilters } from './data/facets.ts';
import { narrow, type Population, populationOf } from './data/population.ts';
import type { JudgeData, QuestionData } from './data/question-data.ts';
import type { Dataset, Rating } from './dataset.ts';
import { widenedTo } from './estimates/bounds.ts';
import { describeRaterBaseline } from './judges/beside-raters.ts';
import { bestJudge } from './judges/best-judge.ts';
import { type Breakdowns, breakdownsFor, recallBreakdowns } from './judges/breakdowns.ts';
import { compareJudges } from './judges/comparisons.ts';
import { describeJudge, withoutCurves } from './judges/judge-report.ts';
import { summariseJudge } from './judges/judge-summary.ts';
import type { ReportField, ReportOptions } from './options.ts';
import { trueRates } from './rates/true-rate.ts';
import { buildScorecard } from './scorecard/build-scorecard.ts';
import type { JudgeSummary, QuestionReport, QuestionSummary, Report } from './types.ts';
import { readWeighted } from './weighting/read-weighted.ts';
import { sampleOf } from './weighting/sample-design.ts';
import {
  comparisonsOfWhole,
  describeSampledPart,
  judgesOfWholeAndPart,
  type Withhold,
} from './weighting/sampled-part.ts';

const MAX_GROUPS = 50;
const FEW_TASKS = 20;

/** The same data and options always give the same report, in whatever order the data comes. */
export function buildReport(dataset: Dataset, options: ReportOptions = {}): Report {
  return reportOn(populationOf(dataset, options));
}

/** Where imported labels may be uneven, the intervals also hold the figures that weights would give. */
export function reportOn(population: Population): Report {
  const report = describeStudy(population);
  if (!readQuestions(population).some(({ balance }) => balance?.isSuspect)) return report;
  const wary = (part: Population): Population => ({
    ...part,
    isWary: true,
    whole: part.whole && wary(part.whole),
  });
  return widenedTo(report, describeStudy(wary(population)));
}

function describeStudy(population: Population): Report {
  const { dataset } = population;
  const { groupBy } = population.options;
  const questions = readQuestions(population);
  const breakdowns = breakdownsFor(population, questions);
  const withVoided = restoringVoided(population);
  return {
    study: { name: dataset.name, synthetic: dataset.synthetic, rubric: dataset.rubric },
    split: dataset.split ?? null,
    options: population.options,
    filters: namedFilters(population),
    resamples: RESAMPLES,
    trajectories: population.entries.length,
    questions: byQuestion(questions, (data) => describeQuestion(data, breakdowns, withVoided)),
    questionOrder: dataset.questions.map(({ id }) => id),
    ...buildScorecard(population, (id) => questions.find(({ question }) => question.id === id)),
    grouping: groupBy && groupsOf(population, groupBy),
  };
}

function readQuestions(population: Population): QuestionData[] {
  return population.dataset.questions.map((question) => readWeighted(population, question));
}

/** `Object.fromEntries` makes own properties, so a name such as `__proto__` is just a key. */
function byQuestion<Part>(questions: QuestionData[], describe: (data: QuestionData) => Part) {
  return Object.fromEntries(questions.map((data) => [data.question.id, describe(data)]));
}

/** What every description of a question has, around its judges' figures. */
function summarise<OfJudge extends JudgeSummary>(
  data: QuestionData,
  judges: Record<string, OfJudge>,
  withhold?: Withhold<OfJudge>,
) {
  const { balance } = data;
  const { whole, part } = judgesOfWholeAndPart(data, judges, withhold);
  return {
    basis: describeBasis(data),
    excluded: countExcluded(data),
    reference: describeReference(data),
    judges: whole,
    trueRates: trueRates(data, sampleOf(data)),
    sampledPart: balance?.isPartial
      ? { ...describeSampledPart(data, balance), judges: part }
      : null,
  };
}

function byJudge<OfJudge>({ judges }: QuestionData, describe: (judge: JudgeData) => OfJudge) {
  return Object.fromEntries(judges.map((judge) => [judge.name, describe(judge)]));
}

function describeQuestion(
  data: QuestionData,
  breakdowns: Breakdowns,
  withVoided: Population | null,
): QuestionReport {
  const { title, type, scope, options, positive, when } = data.question;
  const recallBy = recallBreakdowns(data, breakdowns);
  const judges = byJudge(data, (judge) => describeJudge(data, judge, recallBy));
  const summary = summarise(data, judges, withoutCurves);
  const compared = {
    comparisons: compareJudges(data),
    bestJudge: bestJudge(data, summary.sampledPart?.judges ?? judges),
  };
  const byTask = countTasks(data.units) < data.units.length;
  const labelledTasks = countTasks(data.units.filter(({ labels }) => labels.length > 0));
  const isAnyVoided = withVoided && data.excluded.voided.length > 0;
  return {
    title,
    type,
    scope,
    options: options.map(({ id, name }) => ({ id, name })),
    positive: type === 'binary' ? (positive ?? null) : null,
    when: when ?? null,
    byTask,
    fewTasks: byTask && labelledTasks > 0 && labelledTasks < FEW_TASKS,
    ...summary,
    agreement: describeAgreement(data),
    anchoring: describeAnchoring(data),
    raterBaseline: describeRaterBaseline(data),
    ...comparisonsOfWhole(data, compared),
    sampledPart: summary.sampledPart && { ...summary.sampledPart, ...compared },
    withVoided: isAnyVoided ? summariseQuestion(readWeighted(withVoided, data.question)) : null,
  };
}

function summariseQuestion(data: QuestionData): QuestionSummary {
  const judges = byJudge(data, (judge) => summariseJudge(data, judge));
  return { ...summarise(data, judges), agreement: summariseAgreement(data) };
}

/** The study as it would be if no label had been voided. Null if none has. */
function restoringVoided({ dataset, options }: Population): Population | null {
  const { voided = [], ratings, skips } = dataset;
  if (voided.length === 0) return null;
  const keyOf = ({ item, rater }: Pick<Rating, 'item' | 'rater'>) => `${item} ${rater}`;
  const replaced = new Set(voided.map(keyOf));
  const kept = ratings.filter((each) => each.role !== 'rating' || !replaced.has(keyOf(each)));
  const stillSkipped = skips.filter((skip) => !replaced.has(keyOf(skip)));
  const restored = { ratings: [...kept, ...voided], skips: stillSkipped, voided: [] };
  return populationOf({ ...dataset, ...restored }, options);
}

function groupsOf(population: Population, field: ReportField): Report['grouping'] {
  const values = countFacetValues(population, field);
  const groups = values.slice(0, MAX_GROUPS).map((group) => {
    const questions = readQuestions(narrow(population, field, [group.value]));
    return { ...group, questions: byQuestion(questions, summariseQuestion) };
  });
  return { field, groups, omitted: values.length - groups.length };
}
