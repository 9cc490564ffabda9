import { countOf, sumOf } from '../../stats/arrays.ts';
import {
  byDistance,
  type Disagreement,
  intervalDisagreement,
  nominal,
  ordinal,
} from '../../stats/disagreement.ts';
import { fleissKappa } from '../../stats/fleiss-kappa.ts';
import { gwetAc } from '../../stats/gwet-ac.ts';
import { alphaWithoutEachRater, krippendorffAlpha } from '../../stats/krippendorff-alpha.ts';
import { percentAgreement } from '../../stats/percent-agreement.ts';
import { pooledShares } from '../../stats/pooled-coefficient.ts';
import { jaccardDistance, masiDistance } from '../../stats/set-distance.ts';
import { specificAgreement } from '../../stats/specific-agreement.ts';
import { countTasks } from '../../stats/task-mean.ts';
import { countPanels } from '../../stats/votes.ts';
import { exactMatch } from '../../stats/weights.ts';
import type { QuestionData, Unit } from '../data/question-data.ts';
import { withBounds } from '../estimates/bounds.ts';
import { agreementScenarios, unansweredOn } from '../estimates/missing-answers.ts';
import { isProvisional } from '../estimates/provisional.ts';
import { bootstrapped, missing, toEstimate, withoutInterval } from '../estimates/to-estimate.ts';
import type { Estimate } from '../estimates/types.ts';
import { confusedOptions, optionAgreement, votesFor } from './option-agreement.ts';
import { raterPairs, weightedBy } from './rater-pairs.ts';
import { raterProfiles } from './rater-profiles.ts';
import type { Agreement, AgreementSummary, AlphaScale } from './types.ts';

/** Adds bounds to the figures, for the answers of raters who skipped an item or could not tell. */
function bounded<Figures>(data: QuestionData, figuresOf: (data: QuestionData) => Figures): Figures {
  const boundsOnly = agreementScenarios(data).map((shared) => figuresOf({ ...data, shared }));
  return withBounds(figuresOf(data), { boundsOnly });
}

export function summariseAgreement(data: QuestionData): AgreementSummary {
  return bounded(data, headlineAgreement);
}

function headlineAgreement(data: QuestionData): AgreementSummary {
  const { codebook, population, question, shared } = data;
  const { positive } = codebook;
  const [alphaScale] = scalesOf(data);
  const shares = [...pooledShares(shared, codebook.size)];
  const panels = countPanels(shared);
  const itemsWorth = (option: number) =>
    sumOf(
      panels,
      ({ panel, items }) => (items * votesFor(data, panel, option)) / panel.votes.length,
    );
  const classSizes = positive === null ? [] : [0, 1].map(itemsWorth);
  const counts = {
    items: shared.length,
    unanimous: countOf(shared, ({ panel }) => panel.counts.length === 1),
    labels: sumOf(shared, ({ panel }) => panel.votes.length),
    raters: countOf(itemsPerRater(data, shared), (items) => items > 0),
    unanswered: sumOf(data.units, unansweredOn),
    tasks: countTasks(shared),
    provisional: isProvisional(shared, classSizes),
    alphaScale,
    skewed: shares.some((share) => share > 0.9),
  };
  if (question.type === 'text') {
    const none = missing('not_applicable');
    return { ...counts, prevalence: none, percent: none, alpha: none, fleiss: none, ac1: none };
  }
  return {
    ...counts,
    prevalence: toEstimate(
      positive === null
        ? 'not_binary'
        : specificAgreement(shared, positive, population.draws).prevalence,
    ),
    percent: toEstimate(percentAgreement(shared, exactMatch, population.draws)),
    alpha: alphaOn(alphaScale, data, shared),
    fleiss: toEstimate(fleissKappa(shared, codebook.size)),
    ac1: toEstimate(gwetAc(shared, codebook.size, exactMatch, possibleAnswers(data, shared))),
  };
}

/** Every figure of the raters as a group. */
function groupAgreement(data: QuestionData) {
  const { codebook, population, question, shared } = data;
  const summary = headlineAgreement(data);
  return {
    ...summary,
    alphas: scalesOf(data).map((scale) => ({
      scale,
      alpha: scale === summary.alphaScale ? summary.alpha : alphaOn(scale, data, shared),
    })),
    ac2: weightedBy(data, (weights) => toEstimate(gwetAc(shared, codebook.size, weights))),
    withinOne:
      question.type === 'step'
        ? toEstimate(percentAgreement(shared, codebook.withinOne, population.draws))
        : null,
    options: optionAgreement(data, shared, summary.alpha),
  };
}

export function describeAgreement(data: QuestionData): Agreement {
  const { raters, shared } = data;
  const group = bounded(data, groupAgreement);
  const headline = disagreementOn(group.alphaScale, data, shared);
  const without = alphaWithoutEachRater(shared, headline, raters.length);
  const items = itemsPerRater(data, shared);
  return {
    ...group,
    pairs: raterPairs(data, shared),
    confused: confusedOptions(data, shared),
    byRater: raters.map((rater, position) => ({
      rater,
      items: items[position] ?? 0,
      alphaWithout: withoutInterval(without[position] ?? 'no_overlap'),
    })),
    dawidSkene: raterProfiles(data),
  };
}

function itemsPerRater({ raters }: QuestionData, shared: Unit[]): number[] {
  const items = raters.map(() => 0);
  for (const { panel, items: alike } of countPanels(shared)) {
    for (const { rater } of panel.votes) items[rater] = (items[rater] ?? 0) + alike;
  }
  return items;
}

/** The scales that alpha is computed on. The headline uses the first. */
function scalesOf({ question, codebook }: QuestionData): [AlphaScale, ...AlphaScale[]] {
  if (question.type === 'multiple') return ['masi', 'jaccard', 'nominal'];
  if (question.type !== 'ordinal') return ['nominal'];
  return codebook.numbers ? ['ordinal', 'interval', 'nominal'] : ['ordinal', 'nominal'];
}

function alphaOn(scale: AlphaScale, data: QuestionData, shared: Unit[]): Estimate {
  const disagreement = disagreementOn(scale, data, shared);
  return bootstrapped(krippendorffAlpha(shared, disagreement, data.population.draws));
}

function disagreementOn(
  scale: AlphaScale,
  { codebook }: QuestionData,
  shared: Unit[],
): Disagreement {
  if (scale === 'nominal') return nominal(codebook.size);
  if (scale === 'ordinal') return ordinal(codebook.size, shared);
  if (scale === 'interval') return intervalDisagreement(codebook.numbers ?? []);
  const distance = codebook.distanceBy(scale === 'masi' ? masiDistance : jaccardDistance);
  return byDistance(codebook.size, distance, shared);
}

/** AC1's chance term depends on how many answers were on offer, whether or not they were given. */
function possibleAnswers({ question, codebook }: QuestionData, shared: Unit[]): number {
  if (question.type === 'multiple') return 2 ** Math.min(question.options.length, 50);
  if (question.type !== 'step') return codebook.size;
  let steps = 0;
  for (const { entry, panel } of shared) {
    const named = panel.counts.map(({ category }) => codebook.placeOf(category));
    steps = Math.max(steps, entry.item.stepCount ?? 0, ...named);
  }
  return steps;
}
