import type { Dataset } from '../dataset.ts';
import { RESAMPLES } from '../stats/bootstrap.ts';
import { countTasks } from '../stats/task-mean.ts';
import { describeAgreement, summariseAgreement } from './agreement.ts';
import { describeAnchoring } from './anchoring.ts';
import { countExcluded, describeBasis, describeReference } from './basis.ts';
import { describeRaterBaseline } from './beside-raters.ts';
import { type Breakdowns, breakdownsFor, recallBreakdowns } from './breakdowns.ts';
import { compareJudges } from './comparisons.ts';
import { countValues, namedFilters } from './facets.ts';
import { describeJudge } from './judge-report.ts';
import { summariseJudge, tableOf } from './judge-summary.ts';
import type { Field, ReportOptions } from './options.ts';
import { narrow, type Population, populationOf } from './population.ts';
import type { Judge, QuestionData } from './question-data.ts';
import { readWeighted } from './read-weighted.ts';
import { sampleOf } from './sample-design.ts';
import { buildScorecard } from './scorecard/build-scorecard.ts';
import { trueRates } from './true-rate.ts';
import type { QuestionReport, QuestionSummary, Report } from './types.ts';

const MAX_GROUPS = 50;
const FEW_TASKS = 20;

/** The same data and options always give the same report, in whatever order the data comes. */
export function buildReport(dataset: Dataset, options: ReportOptions = {}): Report {
  const population = populationOf(dataset, options);
  const { groupBy } = population.options;
  const questions = readQuestions(population);
  const breakdowns = breakdownsFor(population, questions);
  return {
    study: { name: dataset.name, synthetic: dataset.synthetic, rubric: dataset.rubric },
    split: dataset.split ?? null,
    options: population.options,
    filters: namedFilters(population),
    resamples: RESAMPLES,
    trajectories: population.entries.length,
    questions: byQuestion(questions, (data) => describeQuestion(data, breakdowns)),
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

function summarise<OfJudge>(data: QuestionData, describe: (judge: Judge) => OfJudge) {
  return {
    basis: describeBasis(data),
    excluded: countExcluded(data),
    reference: describeReference(data),
    agreement: summariseAgreement(data),
    judges: Object.fromEntries(data.judges.map((judge) => [judge.name, describe(judge)])),
    trueRates: trueRates(data, sampleOf(data)),
  };
}

function describeQuestion(data: QuestionData, breakdowns: Breakdowns): QuestionReport {
  const { title, type, scope, options, positive, when } = data.question;
  const recallBy = recallBreakdowns(data, breakdowns);
  const summary = summarise(data, (judge) => describeJudge(data, judge, recallBy(judge)));
  const byTask = countTasks(data.units) < data.units.length;
  const labelledTasks = countTasks(data.units.filter(({ labels }) => labels.length > 0));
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
    agreement: describeAgreement(data, summary.agreement),
    anchoring: describeAnchoring(data),
    raterBaseline: describeRaterBaseline(data),
    comparisons: compareJudges(data),
  };
}

function summariseQuestion(data: QuestionData): QuestionSummary {
  return summarise(data, (judge) => summariseJudge(data, judge, tableOf(data, judge)));
}

function groupsOf(population: Population, field: Field): Report['grouping'] {
  const values = countValues(population, field);
  const groups = values.slice(0, MAX_GROUPS).map((group) => {
    const questions = readQuestions(narrow(population, field, [group.value]));
    return { ...group, questions: byQuestion(questions, summariseQuestion) };
  });
  return { field, groups, omitted: values.length - groups.length };
}
