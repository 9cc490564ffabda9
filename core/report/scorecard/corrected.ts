import { memoize } from '../../memoize.ts';
import type { Judge, QuestionData } from '../question-data.ts';
import { sampleOf } from '../sample-design.ts';
import { missing } from '../to-estimate.ts';
import { judgeRater } from '../true-rate.ts';
import type { CorrectedRate, Estimate } from '../types.ts';
import { goodCategory, judgeOf } from './readings.ts';

/** A slice that is corrected by fewer labels than this swings from 0 to 1 on one of them. */
const MIN_LABELS = 10;

/** The corrected share of good answers among some of a run's entries. Null with no labels. */
export type Corrector = (members: number[]) => CorrectedRate | null;

/**
 * Corrects a judge by the labels of this run alone, since its errors differ from agent to agent. The
 * run's figure is the true rate that filtering by it would give.
 */
export function correctorsFor(data: QuestionData | undefined, run: number[]) {
  const good = data ? goodCategory(data) : null;
  const own = data && good !== null && data.judges.length > 0 ? within(data, run) : undefined;
  const sample = own && sampleOf(own);
  return memoize((name: string): Corrector => {
    const judge = judgeOf(own, name);
    if (!own || !judge || !sample?.drawn.length) return () => null;
    const rateOf = judgeRater(own, sample, judge, own.codebook.positive);
    return (members) => {
      const answers = members === run ? judge.answers : pick(judge.byUnit, members);
      if (answers.length === 0) return null;
      const { corrected, method, labelled, clipped, provisional } = rateOf(answers);
      const isTooThin = members !== run && labelled < MIN_LABELS && method && method !== 'census';
      const estimate = isTooThin ? missing('too_few_labels') : corrected;
      const rate = good === own.codebook.positive ? estimate : complement(estimate);
      return { ...rate, correction: method, labelled, clipped, provisional };
    };
  });
}

function pick<Thing>(things: (Thing | undefined)[], positions: number[]): Thing[] {
  return positions.map((index) => things[index]).filter((thing) => thing !== undefined);
}

/** Units keep their indices, so `byUnit` still finds their answers. */
function within(data: QuestionData, members: number[]): QuestionData {
  if (members.length === data.units.length) return data;
  const units = pick(data.units, members);
  const entries = units.map(({ entry }) => entry);
  const judges = data.judges.map((judge): Judge => {
    const failed = new Set(judge.failures);
    const failures = failed.size > 0 ? units.filter((unit) => failed.has(unit)) : [];
    return { ...judge, answers: pick(judge.byUnit, members), failures };
  });
  const { population } = data;
  const run = { ...population, entries, whole: population.whole ?? population };
  return { ...data, units, judges, weighting: null, population: run };
}

function complement(estimate: Estimate): Estimate {
  if (estimate.value === null) return estimate;
  const value = 1 - estimate.value;
  if (estimate.low === null) return { ...estimate, value };
  return { ...estimate, value, low: 1 - estimate.high, high: 1 - estimate.low };
}
