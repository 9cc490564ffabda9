import { complement } from '../estimates/bounds.ts';
import { missing } from '../estimates/to-estimate.ts';
import { judgeRater } from '../rates/true-rate.ts';
import { goodCategory, judgeOf } from './readings.ts';
import type { RunLabels } from './run-labels.ts';
import type { CorrectedRate } from './types.ts';

/** With fewer labels than this, one label could swing a slice's corrected rate from 0 to 1. */
const MIN_LABELS = 10;

/** The corrected share of good answers among some of a run's entries. Null with no labels. */
export type Corrector = (members: number[], isSlice: boolean) => CorrectedRate | null;

/**
 * Corrects a judge by this run's labels alone, since a judge's errors differ from agent to agent.
 * The result equals the true rate of a report that is filtered to the run.
 */
export function correctorFor(labels: RunLabels | null, name: string): Corrector {
  const judge = judgeOf(labels?.data, name);
  const good = labels && goodCategory(labels.data);
  if (!labels || !judge || good === null) return () => null;
  const { data, sample } = labels;
  const { positive } = data.codebook;
  const rateOf = judgeRater(data, sample, judge, positive);
  const unitAt = new Map(data.units.map((unit) => [unit.index, unit]));
  return (members, isSlice) => {
    if (!members.some((index) => judge.byUnit[index])) return null;
    const units = isSlice ? members.flatMap((index) => unitAt.get(index) ?? []) : data.units;
    const { corrected, method, labelled, clipped, provisional } = rateOf(units);
    const isTooThin = isSlice && labelled < MIN_LABELS && method && method !== 'census';
    const estimate = isTooThin ? missing('too_few_labels') : corrected;
    const rate = good === positive ? estimate : complement(estimate);
    return { ...rate, correction: method, labelled, clipped, provisional };
  };
}
