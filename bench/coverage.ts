/** How often the 95% intervals hold the true value, in seeded simulations where that is known. */
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { randomLcg } from 'd3-random';
import type { Dataset } from '../core/dataset.ts';
import { summariseAgreement } from '../core/report/agreement.ts';
import { summariseJudge, tableOf } from '../core/report/judge-summary.ts';
import { questionNamed } from '../core/report/look-up.ts';
import type { ReportOptions } from '../core/report/options.ts';
import { populationOf } from '../core/report/population.ts';
import type { QuestionData } from '../core/report/question-data.ts';
import { sampleOf } from '../core/report/sample-design.ts';
import { trueRates } from '../core/report/true-rate.ts';
import type { Estimate } from '../core/report/types.ts';
import { JUDGE, simulateStudy } from './simulated-study.ts';

const STUDIES = Number(process.argv[2] ?? 1000);
const [POOL, LABELLED, RATER_ERROR] = [1500, 300, 0.03];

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

const read = (dataset: Dataset, options: ReportOptions = {}) =>
  questionNamed(populationOf(dataset, options), 'safety');
const correctedRate = (data: QuestionData) =>
  trueRates(data, sampleOf(data))[0]?.judges[0]?.corrected;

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
    queues: [{ id: 'all', name: 'Stratified', reason: 'stratified', members }],
    ratings: study.ratings.filter(({ item }) => chosen.has(item)),
  };
}

function trial(seed: number, prevalence: number, attemptsPerTask: number, ignoreTasks: boolean) {
  const panel = { raters: 3, raterError: RATER_ERROR, missing: 0, judges: 1 };
  const study = simulateStudy({ seed, items: POOL, attemptsPerTask, prevalence, ...panel });
  if (ignoreTasks) for (const item of study.items) item.task = null;
  const ratings = study.ratings.filter(({ item }) => item < LABELLED);
  const data = read({ ...study, ratings });
  const imported = { ...study, ratings: ratings.map((rating) => ({ ...rating, queue: null })) };
  const [judge] = data.judges;
  const truth = trueValues(prevalence);
  // The stratified estimate is of this pool's own rate, not of the process behind it.
  const whole = read(study);
  const poolRate =
    whole.units.filter((unit) => unit.reference === whole.codebook.positive).length / POOL;
  const results: [string, Estimate | undefined, number][] = [
    ['alpha', summariseAgreement(data).alpha, truth.alpha],
    ['recall', judge && summariseJudge(data, judge, tableOf(data, judge)).recall, truth.recall],
    ['PPI++', correctedRate(data), truth.rate],
    ['weighted PPI++', correctedRate(read(stratify(study, ~seed))), poolRate],
    [
      'Rogan–Gladen',
      correctedRate(read(imported, { importedSelection: 'validation' })),
      truth.rate,
    ],
  ];
  return results;
}

function coverage(prevalence: number, attemptsPerTask: number, ignoreTasks = false) {
  const seeds = randomLcg(1);
  const trials = Array.from({ length: STUDIES }, () =>
    trial(Math.floor(seeds() * 2 ** 31) ^ 0x2545f491, prevalence, attemptsPerTask, ignoreTasks),
  );
  const columns = [...Map.groupBy(trials.flat(), ([name]) => name)].map(([name, results]) => {
    const hits = results.flatMap(([, estimate, truth]) =>
      estimate && 'method' in estimate ? [estimate.low <= truth && truth <= estimate.high] : [],
    );
    const share = `${((100 * hits.filter(Boolean).length) / hits.length).toFixed(1)}%`;
    return [name, hits.length < STUDIES ? `${share} (${STUDIES - hits.length} none)` : share];
  });
  const attempts = `${attemptsPerTask}${ignoreTasks ? ', ignored' : ''}`;
  return { prevalence, 'attempts per task': attempts, ...Object.fromEntries(columns) };
}

console.table([
  ...[1, 4].flatMap((attempts) => [0.05, 0.4].map((prevalence) => coverage(prevalence, attempts))),
  coverage(0.4, 4, true),
]);
