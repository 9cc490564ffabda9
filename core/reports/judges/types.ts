import type { Confusion } from '../../stats/classification.ts';
import type { Estimate, Reason, Section, Share } from '../estimates/types.ts';
import type { FieldValue, RecalibrationMethod, ReportField } from '../options.ts';

/** One judge against the reference. Figures that need a positive class are for binary questions. */
export interface JudgeSummary {
  /** Items with a reference and an answer from the judge. */
  items: number;
  /** Items with a reference on which the judge failed, or its repeated runs conflict. */
  failed: number;
  /** Items that the judge was asked about, and on which raters tied, skipped or could not tell. */
  undecided: number;
  /**
   * Items with a reference and no verdict, if they differ from the items that the judge did answer.
   */
  passedOver: number;
  /** The judge's answers and failures over every item, with a reference or without. */
  overall: { answered: number; failed: number };
  /** The independent units behind the intervals. */
  tasks: number;
  /** Under 30 items, or under 10 in either class. */
  provisional: boolean;
  /** Real items, never weighted. */
  confusion: Confusion | (Record<keyof Confusion, null> & Reason);
  /** For sets and step pointers, an exact match. */
  accuracy: Share;
  precision: Share;
  recall: Share;
  specificity: Share;
  npv: Share;
  f1: Estimate;
  balancedAccuracy: Estimate;
  /** Cohen's kappa, unweighted. */
  kappa: Estimate;
}

/** With every failure counted wrong, then right. */
export interface Bounds {
  worst: number;
  best: number;
}

/** One option against all the others. */
export interface OptionPerformance {
  option: string;
  confusion: Confusion;
  precision: Share;
  recall: Share;
  specificity: Share;
  f1: Estimate;
}

/**
 * A bin of probabilities above `lower` and up to `upper`. The first bin holds 0 too. No bin is
 * empty.
 */
export interface ReliabilityBin {
  lower: number;
  upper: number;
  items: number;
  meanProbability: number;
  /** The share that is positive by the reference. */
  rate: Share;
}

/** ECE is biased upward, so screens withhold it while `tooFewItems`, that is, under 100. */
export type Ece = Estimate & { tooFewItems: boolean };

export interface ProbabilityScores {
  brier: Estimate;
  logLoss: Estimate;
  /** Over the ten equal-width `bins`. */
  ece: Ece;
  bins: ReliabilityBin[];
}

/** Scored on held-out folds, split by task, so that no item is scored by a fit that saw it. */
export interface Recalibration extends ProbabilityScores {
  folds: number;
}

export interface Recalibrations {
  recalibration: Record<RecalibrationMethod, Section<Recalibration>>;
  /** Platt, or isotonic from 1,000 items if its held-out Brier score is better. */
  suggestedRecalibration: RecalibrationMethod;
}

/** A judge that gives scores on its own range, such as 0 to 100, in place of probabilities. */
export interface ScoreReport extends Recalibrations {
  /** The least score among the labelled items. */
  least: number;
  most: number;
}

export interface Calibration extends ProbabilityScores, Recalibrations {
  /** Items with a reference and a probability. */
  items: number;
  /** How many probabilities were clipped to [1e-6, 1 − 1e-6] for log loss, slope and intercept. */
  clipped: number;
  equalMass: { ece: Ece; bins: ReliabilityBin[] };
  /** Below 1, the judge is overconfident. */
  slope: Estimate;
  /** With the slope fixed at 1. Above 0, the judge understates the risk. */
  intercept: Estimate;
  /** Brier = miscalibration − discrimination + uncertainty, exactly. */
  corp: Section<{ miscalibration: number; discrimination: number; uncertainty: number }>;
  /** Brier = reliability − resolution + uncertainty + remainder. */
  murphy: Section<Record<'reliability' | 'resolution' | 'uncertainty' | 'remainder', number>>;
}

/** What calling every probability or score of at least `threshold` positive would give. */
export interface ThresholdPoint extends Confusion {
  threshold: number;
  /**
   * Only in a weighted sample: how many items each count stands for. Rates must be computed from
   * these.
   */
  weighted?: Confusion;
}

export interface Ranking {
  averagePrecision: Estimate;
  /** The average precision of guessing. */
  prevalence: number;
  /** For the ROC and precision-recall curves: at most 300 exact points, by falling threshold. */
  points: ThresholdPoint[];
}

/** The judge decides where its probability for its own answer is at least `confidence`. */
export interface TriagePoint {
  confidence: number;
  decided: number;
  /** `decided` out of `Triage.items`, by weight if the sample has weights. */
  share: number;
  /** Wrong answers out of `decided`. */
  errorRate: Share;
  /** Of the wrong answers, the positives that the judge let through. */
  missed: number;
  /** `missed` out of all positives. */
  missRate: Share;
}

export interface Triage {
  /** Includes failures and answers with no probability, which always go to people. */
  items: number;
  /** At most 300 exact points, by falling confidence. */
  points: TriagePoint[];
  /**
   * The most that the judge can decide while both its errors and its misses stay within 1%, 2%, 5%
   * and 10%. `observed` was tuned on these items and flatters the judge. `assured` keeps the upper
   * ends of both intervals within the target. In both, every missing reference counts against the
   * judge.
   */
  targets: { errorRate: number; observed: TriagePoint | null; assured: TriagePoint | null }[];
}

/**
 * `question` splits by the options that the adjudicator, or else half of the raters, chose for that
 * question.
 */
export type BreakdownKey =
  ReportField | { kind: 'length' } | { kind: 'question'; question: string };

export interface Breakdown {
  by: BreakdownKey;
  title: string;
  /** Only rows with a positive item. An item can be in several rows. */
  rows: { value: FieldValue; name: string; recall: Share }[];
}

export interface MatchScores {
  accuracy: Estimate;
  recall: Estimate;
  specificity: Estimate;
  kappa: Estimate;
}

/** Each rater in turn is held out, and scored against the unique majority of the others. */
export interface RaterBaseline extends MatchScores {
  items: number;
}

/** The judge and the held-out rater, on identical items and targets. */
export interface BesideRaters {
  items: number;
  judge: MatchScores;
  rater: MatchScores;
  /** Judge minus rater, on the same resamples. */
  difference: MatchScores;
}

/** When positives are rare a judge that never flags can pass, so show recall beside it. */
export interface AltTest {
  epsilon: number;
  scoring: 'accuracy' | 'neg_rmse' | 'masi';
  winningRate: number;
  advantageProbability: number;
  passed: boolean;
  /** The raters with at least 30 items. `p` is null where the test is undefined. */
  raters: { rater: string; items: number; advantage: number; p: number | null; won: boolean }[];
}

export interface JudgeReport extends JudgeSummary {
  mcc: Estimate;
  auroc: Estimate;
  brier: Estimate;
  ece: Ece;
  /** Null when nothing failed. A member is null where it has no items. */
  failureBounds: Record<'accuracy' | 'recall' | 'specificity', Bounds | null> | null;
  /** A copy of the figures with these names, if they are weighted. */
  designWeighted: Record<'accuracy' | 'precision' | 'recall' | 'specificity', Estimate> | null;
  /** `table[reference][judge]`, in the order of the options. Null for sets and step pointers. */
  table: number[][] | null;
  /** The items that `table` and `confusion` stand for. Null unless the figures are weighted. */
  weightedTable: number[][] | null;
  weightedConfusion: Confusion | null;
  options: OptionPerformance[];
  /** Null unless the question is ordinal. */
  weightedKappa: { linear: Estimate; quadratic: Estimate } | null;
  /** At most one step or scale point away. Null unless ordinal or a step pointer. */
  withinOne: Share | null;
  /** Mean distance from the reference, where 0 is the same set. Null unless sets. */
  setDistance: { masi: Estimate; jaccard: Estimate } | null;
  ranking: Section<Ranking>;
  calibration: Section<Calibration>;
  /** Null unless the judge gives scores that are not probabilities. */
  scores: ScoreReport | null;
  /** Of `calibration.items`, those whose verdict is on the other side of 0.5 from its probability. */
  contradictions: number;
  triage: Section<Triage>;
  /** Binary questions only. */
  breakdowns: Breakdown[];
  /** Against each rater's own labels. */
  byRater: { rater: string; items: number; percent: Share; kappa: Estimate }[];
  besideRaters: Section<BesideRaters>;
  altTest: Section<AltTest>;
}

/**
 * The judge that beats every other on their shared items, allowing for the number of judges and for
 * missing answers. Judges are compared by balanced accuracy, or by accuracy if the question has no
 * positive option.
 */
export type BestJudge = ({ judge: string } | ({ judge: null } & Reason)) & {
  /** The leader, and then the judges that it was not shown to beat. */
  contenders: string[];
};

/** Two judges on the items that both answered and that have a reference. */
export interface JudgeComparison {
  judges: [string, string];
  items: number;
  onlyFirstRight: number;
  onlySecondRight: number;
  /** Exact and two-sided, assuming independent items. With weights, it equals `mcnemarPByTask`. */
  mcnemarP: Estimate;
  /** Allows for repeated tasks, and is the p-value to show. Null if no task repeats. */
  mcnemarPByTask: Estimate | null;
  /** The p-value to show, adjusted for the number of pairs (Holm). */
  adjustedP: Estimate;
  /** First minus second, with paired intervals. */
  difference: MatchScores & { auroc: Estimate; brier: Estimate };
}
