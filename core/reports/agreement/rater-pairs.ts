import { cohenKappa } from '../../stats/cohen-kappa.ts';
import { CrossTable } from '../../stats/cross-table.ts';
import { exactMatch, scaleWeights, type Weights } from '../../stats/weights.ts';
import type { QuestionData, Unit } from '../data/question-data.ts';
import { shareOf, toEstimate } from '../estimates/to-estimate.ts';
import type { Estimate } from '../estimates/types.ts';
import type { RaterPair, Weighted } from './types.ts';

/**
 * With more raters than this, most pairs share no item, and listing them would swamp the report.
 */
const MAX_RATERS_LISTED_IN_FULL = 30;

/** A figure with linear and with quadratic weights. Null unless the question is ordinal. */
export function weightedBy(
  { question, codebook }: QuestionData,
  measure: (weights: Weights) => Estimate,
): Weighted | null {
  if (question.type !== 'ordinal') return null;
  const { linear, quadratic } = scaleWeights(codebook.size);
  return { linear: measure(linear), quadratic: measure(quadratic) };
}

export function compareSides(table: CrossTable) {
  return {
    items: table.size,
    percent: shareOf(table.mean(exactMatch), 'no_overlap'),
    kappa: toEstimate(cohenKappa(table, exactMatch)),
  };
}

export function raterPairs(data: QuestionData, shared: Unit[]): RaterPair[] {
  const { raters, codebook, question } = data;
  if (question.type === 'text') return [];
  const unitsOf = raters.map((): Unit[] => []);
  shared.forEach((unit) => {
    for (const { rater } of unit.panel.votes) unitsOf[rater]?.push(unit);
  });
  const inFull = raters.length <= MAX_RATERS_LISTED_IN_FULL;

  // One rater's row at a time, so that only that row's tables are in memory.
  return raters.flatMap((name, first) => {
    const tables = raters.map((_, second) =>
      inFull && second > first ? new CrossTable(codebook.size) : undefined,
    );
    unitsOf[first]?.forEach((unit) => {
      let own = 0;
      for (const { rater, category } of unit.panel.votes) {
        if (rater === first) own = category;
        if (rater <= first) continue;
        tables[rater] ??= new CrossTable(codebook.size);
        tables[rater].add(unit, own, category);
      }
    });
    return raters.flatMap((other, second): RaterPair[] => {
      const table = tables[second];
      if (!table) return [];
      const weightedKappa = weightedBy(data, (weights) => toEstimate(cohenKappa(table, weights)));
      return [{ raters: [name, other], ...compareSides(table), weightedKappa }];
    });
  });
}
