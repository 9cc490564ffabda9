import { countOf } from '../stats/arrays.ts';
import { type Balance, describeUnsampled } from './balance.ts';
import { withheld } from './bounds.ts';
import { TOLERANCE } from './frames.ts';
import { subsetOf } from './population.ts';
import type { Judge, QuestionData } from './question-data.ts';
import { readWeighted } from './read-weighted.ts';
import { sampleOf } from './sample-design.ts';
import { reasonFor } from './to-estimate.ts';
import { trueRates } from './true-rate.ts';
import type { QuestionReport, SampledPart } from './types.ts';

/** What the labels stand for, where that is not every item. */
export function describeSampledPart(data: QuestionData, balance: Balance) {
  const { population, question, weighting } = data;
  const left = new Set([...balance.unsampled.values()].flat());
  const entries = population.entries.filter((entry) => !left.has(entry));
  const isPicked = whyPartial(data) === 'hand_picked';
  const part = left.size > 0 && !isPicked && readWeighted(subsetOf(population, entries), question);
  return {
    trajectories: left.size > 0 ? entries.length : (weighting?.sampling.standsFor ?? null),
    leavesOut: describeUnsampled(population, balance),
    trueRates: part ? trueRates(part, sampleOf(part)) : [],
  } satisfies Partial<SampledPart<never>>;
}

export function whyPartial({ balance, admission }: QuestionData) {
  const isPicked = balance?.labelled.every(({ ratings }) => ratings.some(admission.isHandPicked));
  return isPicked ? 'hand_picked' : 'partial_frame';
}

/** The judges that have answered items which no label stands for, and so cannot be scored as a whole. */
function judgesBeyondSample({ balance, judges }: QuestionData): Set<string> {
  if (!balance?.isPartial) return new Set();
  const left = new Set([...balance.unsampled.values()].flat());
  const reachesBeyond = ({ answers }: Judge) =>
    countOf(answers, ({ unit }) =>
      left.size > 0 ? left.has(unit.entry) : unit.reachedBy.length === 0,
    ) >
    TOLERANCE * answers.length;
  return new Set(judges.filter(reachesBeyond).map(({ name }) => name));
}

/** The same judges, with the figures of those that reach beyond the sample withheld. */
export function withinSample<OfJudge>(
  data: QuestionData,
  judges: Record<string, OfJudge>,
  withhold: (figures: OfJudge) => OfJudge = (figures) => figures,
): Record<string, OfJudge> {
  const beyond = judgesBeyondSample(data);
  return Object.fromEntries(
    Object.entries(judges).map(([name, figures]) => [
      name,
      beyond.has(name) ? withhold(withheld(figures, whyPartial(data))) : figures,
    ]),
  );
}

type Contest = Pick<QuestionReport, 'comparisons' | 'bestJudge'>;

/** Likewise for the comparisons between judges. */
export function contestWithinSample(data: QuestionData, contest: Contest): Contest {
  const beyond = judgesBeyondSample(data);
  if (beyond.size === 0) return contest;
  const code = whyPartial(data);
  return {
    comparisons: contest.comparisons.map((pair) =>
      pair.judges.some((name) => beyond.has(name)) ? withheld(pair, code) : pair,
    ),
    bestJudge: { judge: null, contenders: [], ...reasonFor(code) },
  };
}
