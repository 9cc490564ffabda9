import type { Inclusion } from '../../stats/inclusion.ts';
import type { ReasonCode } from '../../stats/reasons.ts';
import { subsetOf } from '../data/population.ts';
import { failedUnits, isMarked, type JudgeData, type QuestionData } from '../data/question-data.ts';
import { findBalance, wantsWeights } from '../weighting/read-weighted.ts';
import { isCensus, type Sample, sampleOf } from '../weighting/sample-design.ts';
import { whyPartial } from '../weighting/sampled-part.ts';
import { weightingOf } from '../weighting/weighting.ts';

/** One question within one run, as filtering by that run would give it. */
export interface RunLabels {
  data: QuestionData;
  sample: Sample;
  /** The weights for the human rates, by position in `Dataset.items`. */
  weights: Map<number, Inclusion> | null;
  /** Why the human rates would not stand for the run. Null if they would. */
  flaw: ReasonCode | null;
}

/** Null if no label has reached the run. `members` are positions in the question's units. */
export function runLabelsOf(whole: QuestionData | undefined, members: number[]): RunLabels | null {
  if (whole?.question.scope !== 'trajectory') return null;
  if (!members.some((index) => whole.units[index]?.reachedBy.length)) return null;
  const data = members.length === whole.units.length ? whole : within(whole, members);
  const { balance, weighting, population } = data;
  const designed = weighting && !weighting.isUniform && weighting.inclusions.size > 0;
  const weights = balance?.inclusions ?? (designed ? weighting.inclusions : null);
  return {
    data,
    sample: sampleOf(data),
    weights: wantsWeights(population) && !isCensus(data) ? weights : null,
    flaw: balance?.isPartial ? whyPartial(data) : balance?.mayBeEnriched ? 'may_be_enriched' : null,
  };
}

export function pick<Thing>(things: (Thing | undefined)[], positions: number[]): Thing[] {
  return positions.map((index) => things[index]).filter((thing) => thing !== undefined);
}

/** Units keep their indices, so `byUnit` still finds their answers. */
function within(whole: QuestionData, members: number[]): QuestionData {
  const units = pick(whole.units, members);
  const judges = whole.judges.map((judge): JudgeData => {
    const failed = failedUnits(judge);
    const failures = failed.size > 0 ? units.filter((unit) => failed.has(unit)) : [];
    const answers = pick(judge.byUnit, members);
    return { ...judge, answers, marked: answers.filter(isMarked), failures };
  });
  const population = subsetOf(
    whole.population,
    units.map(({ entry }) => entry),
  );
  const part = { ...whole, units, judges, population, weighting: null, balance: null };
  const designed = { ...part, weighting: weightingOf(part) };
  return { ...designed, balance: findBalance(designed) };
}
