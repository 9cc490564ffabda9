import { addTo, at, sumOf } from './arrays.ts';
import type { Maybe } from './reasons.ts';
import { countPanels, type VotedItem, type VoteSet, whyNoCoefficient } from './votes.ts';

interface RaterModel {
  prior: Float64Array;
  /**
   * Each rater's confusion matrix, indexed by `true * categories + given`. Absent for a rater with
   * no votes.
   */
  confusions: Map<number, Float64Array>;
  posteriors: Map<VoteSet, Float64Array>;
  iterations: number;
  converged: boolean;
}

/** Items with the same votes, which therefore share one posterior. */
interface Pattern {
  panel: VoteSet;
  items: number;
  weight: number;
  posterior: Float64Array;
}

const FLOOR = 1e-10;

/** Dawid and Skene (1979), by expectation-maximisation from the vote shares. */
export function dawidSkene(
  items: readonly VotedItem[],
  categories: number,
  { maxIterations = 1000, tolerance = 1e-8 } = {},
): Maybe<RaterModel> {
  const patterns = patternsOf(items, categories);
  const raters = new Set(patterns.flatMap(({ panel }) => panel.votes.map(({ rater }) => rater)));
  const shared = patterns.filter(({ panel }) => panel.votes.length >= 2);
  const reason = whyNoCoefficient(
    sumOf(shared, (each) => each.items),
    usedBy(shared).length,
  );
  if (reason) return reason;
  if (raters.size < 3) return 'too_few_raters';

  const used = usedBy(patterns);
  let model = maximise(patterns, categories, used);
  let iterations = 0;
  let converged = false;
  while (iterations < maxIterations && !converged) {
    converged = updatePosteriors(patterns, model, used) < tolerance;
    model = maximise(patterns, categories, used);
    iterations++;
  }
  const posteriors = new Map(patterns.map(({ panel, posterior }) => [panel, posterior]));
  return { ...model, posteriors, iterations, converged };
}

function usedBy(patterns: Pattern[]): number[] {
  const used = new Set<number>();
  for (const { panel } of patterns) for (const { category } of panel.counts) used.add(category);
  return [...used];
}

function patternsOf(rated: readonly VotedItem[], categories: number): Pattern[] {
  return countPanels(rated)
    .filter(({ panel }) => panel.votes.length > 0)
    .map(({ panel, items, weight }) => {
      const posterior = new Float64Array(categories);
      for (const { category, count } of panel.counts) {
        posterior[category] = count / panel.votes.length;
      }
      return { panel, items, weight, posterior };
    });
}

function maximise(patterns: Pattern[], categories: number, used: number[]) {
  const total = sumOf(patterns, ({ weight }) => weight);
  const prior = new Float64Array(categories);
  const confusions = new Map<number, Float64Array>();
  for (const { panel, weight, posterior } of patterns) {
    for (const truth of used) addTo(prior, truth, (weight * at(posterior, truth)) / total);
    for (const { rater, category } of panel.votes) {
      let confusion = confusions.get(rater);
      if (!confusion) {
        confusion = new Float64Array(categories ** 2);
        confusions.set(rater, confusion);
      }
      for (const truth of used) {
        addTo(confusion, truth * categories + category, weight * at(posterior, truth));
      }
    }
  }
  for (const confusion of confusions.values()) {
    const given = used.filter((answer) =>
      used.some((truth) => at(confusion, truth * categories + answer) > 0),
    );
    for (const truth of used) {
      const row = confusion.subarray(truth * categories, (truth + 1) * categories);
      const sum = sumOf(given, (answer) => Math.max(at(row, answer), FLOOR));
      for (const answer of given) row[answer] = Math.max(at(row, answer), FLOOR) / sum;
    }
  }
  return { prior, confusions };
}

/**
 * Works in logarithms, since a product over many raters would underflow. Returns the largest
 * change.
 */
function updatePosteriors(
  patterns: Pattern[],
  { prior, confusions }: Pick<RaterModel, 'prior' | 'confusions'>,
  used: number[],
): number {
  const logPrior = prior.map((share) => Math.log(Math.max(share, FLOOR)));
  const logs = new Map([...confusions].map(([rater, own]) => [rater, own.map(Math.log)]));
  const scores = new Float64Array(prior.length);
  let moved = 0;
  for (const { panel, posterior } of patterns) {
    scores.set(logPrior);
    for (const { rater, category } of panel.votes) {
      const own = logs.get(rater);
      if (!own) continue;
      for (const truth of used) addTo(scores, truth, at(own, truth * prior.length + category));
    }
    let [best, sum] = [-Infinity, 0];
    for (const truth of used) best = Math.max(best, at(scores, truth));
    for (const truth of used) {
      scores[truth] = Math.exp(at(scores, truth) - best);
      sum += at(scores, truth);
    }
    for (const truth of used) {
      moved = Math.max(moved, Math.abs(at(scores, truth) / sum - at(posterior, truth)));
      posterior[truth] = at(scores, truth) / sum;
    }
  }
  return moved;
}
