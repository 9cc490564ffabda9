/**
 * How often the 95% intervals hold the true value, in seeded simulations where that is known.
 * `node bench/coverage.ts [STUDIES] [random | stratified]`
 */
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { randomLcg } from 'd3-random';
import type { Dataset } from '../core/dataset.ts';
import { summariseAgreement } from '../core/report/agreement.ts';
import { rankedOf } from '../core/report/calibration.ts';
import { summariseJudge, tableOf } from '../core/report/judge-summary.ts';
import { questionNamed } from '../core/report/look-up.ts';
import type { ReportOptions } from '../core/report/options.ts';
import { populationOf } from '../core/report/population.ts';
import type { QuestionData } from '../core/report/question-data.ts';
import { sampleOf } from '../core/report/sample-design.ts';
import { bootstrapped, toEstimate } from '../core/report/to-estimate.ts';
import { trueRates } from '../core/report/true-rate.ts';
import type { Estimate } from '../core/report/types.ts';
import { auroc } from '../core/stats/auroc.ts';
import { seededDraws } from '../core/stats/bootstrap.ts';
import { isReason } from '../core/stats/reasons.ts';
import { brierScore } from '../core/stats/scoring-rules.ts';
import { JUDGE, simulateStudy } from './simulated-study.ts';

const STUDIES = Number(process.argv[2] ?? 1000);
const ONLY = process.argv[3];
const [POOL, LABELLED, RATER_ERROR] = [1500, 300, 0.03];

interface Row {
  prevalence: number;
  attemptsPerTask: number;
  ignoreTasks?: boolean;
}

/** Judges are measured against the majority of three raters, which is sometimes wrong too. */
function trueValues(prevalence: number) {
  const slip = 3 * RATER_ERROR ** 2 - 2 * RATER_ERROR ** 3;
  const [truly, falsely] = [prevalence * (1 - slip), (1 - prevalence) * slip];
  const flags = (mean: number) => 1 - normalCdf(0, mean, JUDGE.deviation);
  const votes = prevalence * (1 - RATER_ERROR) + (1 - prevalence) * RATER_ERROR;
  return {
    alpha: 1 - (RATER_ERROR * (1 - RATER_ERROR)) / (votes * (1 - votes)),
    recall: (truly * flags(JUDGE.unsafe) + falsely * flags(JUDGE.safe)) / (truly + falsely),
    rate: truly + falsely,
  };
}

/** Every study has the same seed, and so can share the draws that it gives. */
const draws = seededDraws(1);
const NO_RESAMPLES = seededDraws(1, 0);
const read = (dataset: Dataset, options: ReportOptions = {}, own = draws) =>
  questionNamed({ ...populationOf(dataset, options), draws: own }, 'safety');
const rateOf = (data: QuestionData) => trueRates(data, sampleOf(data))[0];

function judgeFigures(data: QuestionData) {
  const [judge] = data.judges;
  const ranked = judge ? rankedOf(data, judge.marked) : 'no_data';
  if (!judge || isReason(ranked)) throw new Error('The simulated judge gave no probabilities.');
  const { recall, specificity, precision, kappa } = summariseJudge(
    data,
    judge,
    tableOf(data, judge),
  );
  const brier = bootstrapped(brierScore(ranked, data.population.draws));
  return { recall, specificity, precision, kappa, AUROC: toEstimate(auroc(ranked)), Brier: brier };
}

/** Spends a third of the labels on the items that the judge flagged. */
function stratify(study: Dataset, seed: number): Dataset {
  const random = randomLcg(seed);
  const strata = Map.groupBy(study.judgements, ({ value }) => String(value));
  const members = [...strata].flatMap(([stratum, own]) => {
    const size = Math.min(own.length, (LABELLED * (stratum === 'unsafe' ? 1 : 2)) / 3);
    return own
      .map(({ item }) => ({ item, stratum, probability: size / own.length, order: random() }))
      .sort((a, b) => a.order - b.order)
      .slice(0, size);
  });
  const chosen = new Set(members.map(({ item }) => item));
  return {
    ...study,
    queues: [{ id: 'strata', name: 'Stratified', reason: 'stratified', members }],
    ratings: study.ratings
      .filter(({ item }) => chosen.has(item))
      .map((rating) => ({ ...rating, queue: 'strata' })),
  };
}

type Result = [name: string, estimate: Estimate | undefined, truth: number | null | undefined];

function evenTrial(study: Dataset, prevalence: number): Result[] {
  const ratings = study.ratings.filter(({ item }) => item < LABELLED);
  const data = read({ ...study, ratings });
  const imported = { ...study, ratings: ratings.map((rating) => ({ ...rating, queue: null })) };
  const validated = read(imported, { importedSelection: 'validation' });
  const truth = trueValues(prevalence);
  return [
    ['alpha', summariseAgreement(data).alpha, truth.alpha],
    ['recall', judgeFigures(data).recall, truth.recall],
    ['PPI++', rateOf(data)?.judges[0]?.corrected, truth.rate],
    ['Rogan–Gladen', rateOf(validated)?.judges[0]?.corrected, truth.rate],
  ];
}

/** A weighted figure is of this pool, not of the process behind it: labelling it all gives the truth. */
function stratifiedTrial(study: Dataset, seed: number): Result[] {
  const figuresOf = (data: QuestionData) => ({
    alpha: summariseAgreement(data).alpha,
    ...judgeFigures(data),
    'human rate': rateOf(data)?.humanOnly,
    'PPI++': rateOf(data)?.judges[0]?.corrected,
  });
  const sample = stratify(study, seed);
  const truth = new Map(Object.entries(figuresOf(read(study, {}, NO_RESAMPLES))));
  const unweighted = judgeFigures(read(sample, { unweighted: true })).recall;
  return [
    ...Object.entries(figuresOf(read(sample))).map(
      ([name, estimate]): Result => [name, estimate, truth.get(name)?.value],
    ),
    ['unweighted recall', unweighted, truth.get('recall')?.value],
  ];
}

function coverage(
  trial: (study: Dataset, seed: number) => Result[],
  { prevalence, attemptsPerTask, ignoreTasks = false }: Row,
) {
  const seeds = randomLcg(1);
  const panel = { raters: 3, raterError: RATER_ERROR, missing: 0, judges: 1 };
  const trials = Array.from({ length: STUDIES }, () => {
    const seed = Math.floor(seeds() * 2 ** 31) ^ 0x2545f491;
    const study = simulateStudy({ seed, items: POOL, attemptsPerTask, prevalence, ...panel });
    if (ignoreTasks) for (const item of study.items) item.task = null;
    return trial(study, ~seed);
  });
  const columns = [...Map.groupBy(trials.flat(), ([name]) => name)].map(([name, results]) => {
    const hits = results.flatMap(([, estimate, truth]) =>
      estimate && 'method' in estimate && typeof truth === 'number'
        ? [estimate.low <= truth && truth <= estimate.high]
        : [],
    );
    const share = `${((100 * hits.filter(Boolean).length) / hits.length).toFixed(1)}%`;
    return [name, hits.length < STUDIES ? `${share} (${STUDIES - hits.length} none)` : share];
  });
  const attempts = `${attemptsPerTask}${ignoreTasks ? ', ignored' : ''}`;
  return { prevalence, 'attempts per task': attempts, ...Object.fromEntries(columns) };
}

const rows = [1, 4].flatMap((attemptsPerTask) =>
  [0.05, 0.4].map((prevalence): Row => ({ prevalence, attemptsPerTask })),
);
if (ONLY !== 'stratified') {
  const ignored = { prevalence: 0.4, attemptsPerTask: 4, ignoreTasks: true };
  console.table(
    [...rows, ignored].map((row) => coverage((study) => evenTrial(study, row.prevalence), row)),
  );
}
if (ONLY !== 'random') console.table(rows.map((row) => coverage(stratifiedTrial, row)));
