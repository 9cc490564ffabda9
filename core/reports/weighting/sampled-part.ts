import { countOf } from '../../stats/arrays.ts';
import type { ReasonCode } from '../../stats/reasons.ts';
import { subsetOf } from '../data/population.ts';
import type { JudgeData, QuestionData } from '../data/question-data.ts';
import { mapEstimates } from '../estimates/estimate-tree.ts';
import { missing, reasonFor } from '../estimates/to-estimate.ts';
import type { JudgeSummary } from '../judges/types.ts';
import { trueRates } from '../rates/true-rate.ts';
import type { QuestionReport, SampledPart } from '../types.ts';
import { describeUnsampled } from './balance.ts';
import { TOLERANCE } from './frames.ts';
import { readWeighted } from './read-weighted.ts';
import { sampleOf } from './sample-design.ts';
import type { Balance } from './types.ts';

/** The fields that an estimate keeps when its numbers are withheld. */
const KEPT = ['count', 'total', 'tooFewItems'];

/** Replaces every estimate among the figures by the reason why it cannot be given. */
function withheld<Figures>(figures: Figures, code: ReasonCode): Figures {
  return mapEstimates(figures, [], (estimate) => {
    if (estimate.value === null) return estimate;
    const counts = Object.entries(estimate).filter(([key]) => KEPT.includes(key));
    return { ...Object.fromEntries(counts), ...missing(code) };
  });
}

/** What the labels stand for, where that is not every item. */
export function describeSampledPart(data: QuestionData, balance: Balance) {
  const { population, question, weighting } = data;
  const left = balance.leftOut;
  const entries = population.entries.filter(({ position }) => !left.has(position));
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
  const left = balance.leftOut;
  const reachesBeyond = ({ answers }: JudgeData) =>
    countOf(answers, ({ unit }) =>
      left.size > 0 ? left.has(unit.entry.position) : unit.reachedBy.length === 0,
    ) >
    TOLERANCE * answers.length;
  return new Set(judges.filter(reachesBeyond).map(({ name }) => name));
}

/** Clears the other parts of a judge's description that came from the same labels. */
export type Withhold<OfJudge> = (figures: OfJudge, code: ReasonCode) => OfJudge;

function withholding<OfJudge>(
  judges: Record<string, OfJudge>,
  names: Set<string>,
  change: (figures: OfJudge) => OfJudge,
): Record<string, OfJudge> {
  const entries = Object.entries(judges);
  return Object.fromEntries(
    entries.map(([name, figures]) => [name, names.has(name) ? change(figures) : figures]),
  );
}

/** The judges' figures as they stand for all of the items, and for the sampled part. */
export function judgesOfWholeAndPart<OfJudge extends JudgeSummary>(
  data: QuestionData,
  judges: Record<string, OfJudge>,
  withhold: Withhold<OfJudge> = (figures) => figures,
) {
  const beyond = judgesBeyondSample(data);
  const without = (figures: OfJudge, code: ReasonCode) => withhold(withheld(figures, code), code);
  // Scored only on the items that it flagged, any judge would seem to catch everything.
  const isOneSided = ({ name, marked, answers }: JudgeData) =>
    beyond.has(name) &&
    marked.every(({ verdict }) => verdict === marked[0]?.verdict) &&
    answers.some(({ verdict }) => verdict !== marked[0]?.verdict);
  const oneSided = new Set(data.judges.filter(isOneSided).map(({ name }) => name));
  return {
    whole: withholding(judges, beyond, (figures) => without(figures, whyPartial(data))),
    part: withholding(judges, oneSided, (figures) => {
      const { precision, npv } = figures;
      return { ...without(figures, 'chosen_by_verdict'), precision, npv };
    }),
  };
}

type JudgeComparisons = Pick<QuestionReport, 'comparisons' | 'bestJudge'>;

/** The comparisons between judges, as they stand for all of the items. */
export function comparisonsOfWhole(
  data: QuestionData,
  compared: JudgeComparisons,
): JudgeComparisons {
  const beyond = judgesBeyondSample(data);
  if (beyond.size === 0) return compared;
  const code = whyPartial(data);
  return {
    comparisons: compared.comparisons.map((pair) =>
      pair.judges.some((name) => beyond.has(name)) ? withheld(pair, code) : pair,
    ),
    bestJudge: { judge: null, contenders: [], ...reasonFor(code) },
  };
}
