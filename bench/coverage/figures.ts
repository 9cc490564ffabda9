import { elementKey, isEstimate } from '../../core/reports/estimates/estimate-tree.ts';
import type { Estimate } from '../../core/reports/estimates/types.ts';
import type { Report } from '../../core/reports/types.ts';

export interface Figure {
  /** Finds it again in the report on the fully labelled pool. */
  place: string;
  /** Its keys alone, so that every judge's recall is one kind. */
  kind: string;
  estimate: Estimate;
}

/** The sample chose their thresholds or bins, so they have no fixed true value. */
const FITTED = ['triage', 'recalibration', 'equalMass', 'scores'];
/** They have no interval, or repeat another figure, or are of a judge's own answers and not of labels. */
const OTHERS = [
  'alphaWithout',
  'altTest',
  'anchoring',
  'mcnemarP',
  'mcnemarPByTask',
  'adjustedP',
  'designWeighted',
  'alphas',
  'raw',
  'sampledPart',
];

export function* figuresIn(part: unknown, place = '', kind = ''): Generator<Figure> {
  if (typeof part !== 'object' || part === null) return;
  if (isEstimate(part)) yield { place, kind: kind.slice(1), estimate: part };
  else if (Array.isArray(part)) {
    for (const child of part) yield* figuresIn(child, `${place}[${elementKey(child)}]`, kind);
  } else {
    for (const [key, child] of Object.entries(part)) {
      if (FITTED.includes(key) || OTHERS.includes(key)) continue;
      yield* figuresIn(child, `${place}.${key}`, key.startsWith('sim-') ? kind : `${kind}.${key}`);
    }
  }
}

/** The question's figures, each run's human and corrected rates, and the differences between runs. */
export function figuresOf({ questions, scorecard, ranking, runComparisons }: Report): Figure[] {
  const runs = scorecard.map(({ run, kind, safety, corrected }) =>
    kind === 'human' ? { run, safety } : { run, corrected: corrected.safety },
  );
  const pairs = runComparisons.map(({ runs, kind, difference, corrected }) =>
    kind === 'human' ? { runs, difference } : { runs, corrected },
  );
  const leads = ranking.leads.map(({ runs, difference }) => ({ runs, difference }));
  return [...figuresIn({ ...questions.safety, runs, pairs, leads })];
}

/** Where the true value of a figure is found. A corrected one aims at the human one. */
export function aimOf(place: string): string {
  return place
    .replace(/\.judges\[.*\]\.corrected$/, '.humanOnly')
    .replace(/^(\.runs.*)\.corrected$/, '$1.safety')
    .replace(/^(\.pairs.*)\.corrected$/, '$1.difference');
}
