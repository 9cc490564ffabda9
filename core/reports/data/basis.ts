import { countOf, sumOf } from '../../stats/arrays.ts';
import { effectiveCount } from '../../stats/inclusion.ts';
import type { Count } from '../estimates/types.ts';
import type { Basis, QuestionSummary, ReferenceSummary } from '../types.ts';
import { isBlind } from './admission.ts';
import type { Entry } from './population.ts';
import { holds, type QuestionData } from './question-data.ts';

export function describeBasis(data: QuestionData): Basis {
  const { question, units, raters, admission, weighting, weighted } = data;
  const { dataset, options, ratings } = data.population;
  const labels = sumOf(units, ({ panel }) => panel.votes.length);
  const basis = { labels, raters: raters.length, notBlind: false, handPicked: false };
  const queues = new Set<string | null>();
  // Adjudications say how items were chosen only if there are no other labels.
  const role = labels > 0 ? 'rating' : 'adjudication';
  ratings.forEach((rating) => {
    if (rating.question !== question.id || rating.role !== role) return;
    if (admission.objectionTo(rating)) return;
    basis.notBlind ||= !isBlind(rating);
    basis.handPicked ||= admission.isHandPicked(rating);
    queues.add(rating.queue);
  });
  return {
    ...basis,
    stratified: dataset.queues.some(({ id, reason }) => reason === 'stratified' && queues.has(id)),
    sampling: weighting && { weighted, ...weighting.sampling },
    reweighting: describeReweighting(data),
    unknownSelection: queues.has(null) && options.importedSelection === 'unknown',
  };
}

function describeReweighting({ balance, weighted }: QuestionData): Basis['reweighting'] {
  const inclusions = balance?.byStep ?? balance?.inclusions;
  if (!balance || !inclusions) return null;
  const weights = [...inclusions.values()].map(({ weight }) => weight);
  return {
    differsBy: [...new Set(balance.differsBy.map(({ title }) => title))],
    weighted: weighted === 'all',
    standsFor: Math.round(sumOf(weights, (weight) => weight)),
    effectiveItems: effectiveCount(weights),
    mayBeEnriched: balance.mayBeEnriched,
  };
}

/**
 * Counts things, and the trajectories that they belong to. One trajectory's things must be added
 * together.
 */
export class Counter {
  readonly result: Count = { count: 0, trajectories: 0 };
  private last: Entry | null = null;

  add(entry: Entry): void {
    this.result.count++;
    if (entry !== this.last) this.result.trajectories++;
    this.last = entry;
  }
}

export function countExcluded({ excluded }: QuestionData): QuestionSummary['excluded'] {
  const counts = Object.entries(excluded).map(([cause, entries]) => {
    const counter = new Counter();
    for (const entry of entries) counter.add(entry);
    return [cause, counter.result];
  });
  return Object.fromEntries(counts);
}

export function describeReference(data: QuestionData): ReferenceSummary {
  const { units, codebook } = data;
  const adjudicated = units.filter(({ source }) => source === 'adjudicated');
  return {
    items: countOf(units, ({ reference }) => reference !== null),
    adjudicated: adjudicated.length,
    majority: countOf(units, ({ source }) => source === 'majority'),
    singleRater: countOf(units, ({ source }) => source === 'singleRater'),
    adjudicatedAfterVerdicts: countOf(adjudicated, ({ labels }) =>
      labels.some(({ role, shown }) => role === 'adjudication' && shown.includes('verdicts')),
    ),
    options: codebook.options.map((option, position) => ({
      option,
      items: countOf(units, ({ reference }) => holds(data, reference, position)),
    })),
  };
}
