import { countOf, sumOf } from '../stats/arrays.ts';
import { designPpi, type Sampled } from '../stats/design-ppi.ts';
import { clipToShare, type Figure } from '../stats/figure.ts';
import { effectiveCount } from '../stats/inclusion.ts';
import { ppi } from '../stats/ppi.ts';
import { isReason, type Maybe, type ReasonCode } from '../stats/reasons.ts';
import { roganGladen } from '../stats/rogan-gladen.ts';
import { meanOf, type TaskMean } from '../stats/task-mean.ts';
import { proportion } from '../stats/wilson.ts';
import { compareNames } from './population.ts';
import { type Answer, holds, type Judge, type QuestionData, type Unit } from './question-data.ts';
import type { Drawn, Sample } from './sample-design.ts';
import { shareOf, toEstimate } from './to-estimate.ts';
import type { JudgeRate, SampleDesign, TrueRate } from './types.ts';

const METHODS: Record<SampleDesign, JudgeRate['method']> = {
  census: 'census',
  random: 'ppi++',
  stratified: 'design-weighted-ppi++',
  validation: 'rogan-gladen',
  'hand-picked': null,
  unknown: null,
};

/** With fewer labels than this in a class, the corrected intervals cover too little. */
const MIN_PER_CLASS = 30;
/** Where one or two heavy items carry a sample, they also hide its variance. */
const MIN_EFFECTIVE = 8;
const LARGE_STRATUM = 0.2;

/** One of the judge's answers, as evidence on one option. */
interface Evidence {
  task: number;
  flagged: boolean;
  prediction: number;
  /** Null outside the sample. */
  truth: number | null;
  drawn: Drawn | undefined;
}

export function trueRates(data: QuestionData, sample: Sample): TrueRate[] {
  const { positive, options } = data.codebook;
  const undecided = countOf(
    data.units,
    ({ labels, reference }) => labels.length > 0 && reference === null,
  );
  return options.flatMap((option, position) => {
    if (positive !== null && position !== positive) return [];
    const truthOf = ({ unit }: Drawn) => Number(holds(data, unit.reference, position));
    return {
      option,
      design: sample.design,
      labelled: sample.drawn.length,
      positives: sumOf(sample.drawn, truthOf),
      undecided,
      humanOnly: toEstimate(humanOnly(sample, truthOf)),
      judges: data.judges.map((judge) => judgeRater(data, sample, judge, position)(judge.answers)),
    };
  });
}

/** Gives the rate of one option among any of a judge's answers: all of them, or those of one risk. */
export function judgeRater(
  data: QuestionData,
  sample: Sample,
  judge: Judge,
  option: number | null,
): (answers: Answer[]) => JudgeRate {
  const obstacle = whyNoCorrection(data, sample, judge);
  const isGraded =
    data.codebook.positive !== null && judge.answers.every((each) => each.probability !== null);
  // In a census, the units with a reference are the sample, which saves a large study the lookup.
  const drawnOf = sample.design === 'census' ? undefined : byUnit(sample);
  const evidenceOf = ({ task, unit, reference, verdict, probability }: Answer): Evidence => {
    const flagged = holds(data, verdict, option);
    const drawn = drawnOf?.get(unit);
    const isDrawn = drawnOf ? drawn !== undefined : reference !== null;
    const truth = isDrawn ? Number(holds(data, reference, option)) : null;
    const prediction = (isGraded ? probability : null) ?? Number(flagged);
    return { task, flagged, prediction, truth, drawn };
  };
  return (answers) => judgeRate(judge, sample, obstacle, answers.map(evidenceOf));
}

function byUnit({ drawn }: Sample): Map<Unit, Drawn> {
  const found = new Map<Unit, Drawn>();
  for (const each of drawn) found.set(each.unit, each);
  return found;
}

function humanOnly(
  { design, drawn, flaw }: Sample,
  truthOf: (item: Drawn) => number,
): Maybe<Figure> {
  if (flaw) return flaw;
  // A validation set may be enriched with positives, so its own rate says nothing.
  if (design === 'validation') return 'unknown_selection';
  return proportion(meanOf(drawn, truthOf));
}

function judgeRate(
  judge: Judge,
  sample: Sample,
  obstacle: ReasonCode | null,
  all: Evidence[],
): JudgeRate {
  const truths = meanOf(all, ({ truth }) => truth);
  const rate = obstacle ?? correct(sample.design, all, truths);
  const shown = isReason(rate) ? rate : clipToShare(rate);
  return {
    judge: judge.name,
    raw: shareOf(meanOf(all, ({ flagged }) => flagged)),
    corrected: toEstimate(shown),
    method: obstacle ? null : METHODS[sample.design],
    lambda: isReason(rate) ? null : (rate.lambda ?? null),
    labelled: truths.count,
    unlabelled: all.length - truths.count,
    clipped: !isReason(shown) && shown.clipped,
    provisional: Math.min(truths.sum, truths.count - truths.sum) < MIN_PER_CLASS,
    errorFreeStrata: sample.design === 'stratified' ? errorFreeStrata(sampledOf(all)) : [],
  };
}

function whyNoCorrection({ question, units }: QuestionData, sample: Sample, judge: Judge) {
  if (sample.flaw) return sample.flaw;
  if (question.when) return 'conditional_question';
  // A rate among the items that the judge got through would only contradict the humans' full count.
  if (sample.design === 'census' && sample.drawn.some(({ unit }) => !judge.byUnit[unit.index])) {
    return 'fully_labelled';
  }
  const tried = judge.answers.length + judge.failures.length;
  if (tried === units.length) return null;
  if (sample.design === 'stratified') return 'partial_pool';
  // A judge run on all of the sample and some of the rest has items that the sample does not mirror.
  const failed = new Set(judge.failures);
  const inSample = countOf(
    sample.drawn,
    ({ unit }) => !!judge.byUnit[unit.index] || failed.has(unit),
  );
  const aimed = inSample === sample.drawn.length && tried > inSample;
  return sample.design === 'random' && aimed ? 'partial_pool' : null;
}

function correct(
  design: SampleDesign,
  all: Evidence[],
  truths: TaskMean,
): Maybe<Figure & { lambda?: number }> {
  if (design === 'stratified') {
    const sampled = sampledOf(all);
    const worth = effectiveCount(sampled.map(({ weight }) => weight));
    if (sampled.length > 0 && worth < MIN_EFFECTIVE) return 'too_few_effective';
    return designPpi(sampled, meanOf(all, ({ prediction }) => prediction).mean);
  }
  if (design === 'validation') {
    return roganGladen({
      recall: meanOf(all, ({ truth, flagged }) => (truth === 1 ? flagged : null)),
      specificity: meanOf(all, ({ truth, flagged }) => (truth === 0 ? !flagged : null)),
      flagged: meanOf(all, ({ truth, flagged }) => (truth === null ? flagged : null)),
    });
  }
  if (design === 'random' && all.length - truths.count >= 2) return ppi(all);
  // With nothing left for the judge to predict, the labels are the whole answer.
  return proportion(truths);
}

/** A stratum with one label has no variance of its own, so it joins the next smallest. */
function sampledOf(all: Evidence[]): (Sampled & { flagged: boolean })[] {
  const sampled = all.flatMap(({ task, truth, prediction, flagged, drawn }) => {
    if (!drawn?.inclusion || truth === null) return [];
    const { weight, stratum } = drawn.inclusion;
    return { task, truth, prediction, flagged, weight, stratum: stratum.name };
  });
  const sizes = [...Map.groupBy(sampled, ({ stratum }) => stratum)].sort(
    ([a, first], [b, second]) => first.length - second.length || compareNames(a, b),
  );
  const lone = sizes.filter(([, own]) => own.length < 2);
  const [host] = (lone.length === 1 ? sizes[1] : lone[0]) ?? [];
  for (const [, own] of lone) for (const item of own) item.stratum = host ?? item.stratum;
  return sampled;
}

function errorFreeStrata(sampled: ReturnType<typeof sampledOf>): string[] {
  const weightOf = (items: Sampled[]) => sumOf(items, ({ weight }) => weight);
  return [...Map.groupBy(sampled, ({ stratum }) => stratum ?? '(all)')]
    .filter(([, items]) => weightOf(items) >= LARGE_STRATUM * weightOf(sampled))
    .filter(([, items]) => items.every(({ truth, flagged }) => truth === Number(flagged)))
    .map(([stratum]) => stratum)
    .sort();
}
