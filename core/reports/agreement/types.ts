import type { Count, Estimate, Section, Share } from '../estimates/types.ts';

/** The distance behind an alpha. A step pointer is nominal. */
export type AlphaScale = 'nominal' | 'ordinal' | 'interval' | 'masi' | 'jaccard';

/** Between humans only, before adjudication, on items with at least two counted labels. */
export interface AgreementSummary {
  items: number;
  /** Of `items`, those on which every rater gave the same answer. */
  unanimous: number;
  labels: number;
  raters: number;
  /**
   * Skips and "cannot tell" on items that another rater answered. The figures' bounds allow for
   * them.
   */
  unanswered: number;
  /** The independent units behind the intervals. Fewer than `items` where tasks repeat. */
  tasks: number;
  /** Under 30 items, or, for a binary question, under 10 items' worth of either answer. */
  provisional: boolean;
  /** The share of labels that are positive. Binary questions only. */
  prevalence: Estimate;
  percent: Estimate;
  /** On the scale that `alphaScale` names. */
  alpha: Estimate;
  alphaScale: AlphaScale;
  fleiss: Estimate;
  ac1: Estimate;
  /** One answer has over 90% of the labels: show AC1 and specific agreement beside alpha. */
  skewed: boolean;
}

export interface Weighted {
  linear: Estimate;
  quadratic: Estimate;
}

export interface OptionAgreement {
  option: string;
  /** Items on which at least one rater chose the option. */
  items: number;
  /** The option's share of all labels. */
  prevalence: Estimate;
  /** Given that one rater chose the option, how often another did. */
  specific: Estimate;
  /** Nominal alpha of choosing the option against not choosing it. */
  alpha: Estimate;
}

/** One cell of the rater-by-rater heat map. */
export interface RaterPair {
  raters: [string, string];
  items: number;
  percent: Share;
  /** Cohen's kappa, unweighted. */
  kappa: Estimate;
  /** Null unless the question is ordinal. */
  weightedKappa: Weighted | null;
}

/** For sets: one rater chose the first and not the second, and another the reverse. */
export interface ConfusedOptions {
  options: [string, string];
  items: number;
}

export interface RaterAgreement {
  rater: string;
  /** Items that this rater shares with another. */
  items: number;
  /** The headline alpha without this rater. It has no interval. */
  alphaWithout: Estimate;
}

export interface RaterProfile {
  rater: string;
  /** `confusion[true][given]`, in the order of the question's options. */
  confusion: (number[] | null)[];
  /** The chance that this rater gives the true answer. Null if they share no item with another. */
  accuracy: number | null;
}

/**
 * The Dawid-Skene model, which assumes independent errors. It is for ordering review, and is never
 * the reference.
 */
export interface DawidSkene {
  converged: boolean;
  iterations: number;
  /** In the order of the question's options. An option that nobody used has a null row. */
  prior: number[];
  profiles: RaterProfile[];
}

export interface Agreement extends AgreementSummary {
  /** Alpha on each scale that suits the question, the headline's included. */
  alphas: { scale: AlphaScale; alpha: Estimate }[];
  /** Gwet's AC2. Null unless the question is ordinal. */
  ac2: Weighted | null;
  /**
   * The share of pairs of raters that are at most one step apart. Null unless the answer is a step.
   */
  withinOne: Estimate | null;
  options: OptionAgreement[];
  /** Ordered by name. With over 30 raters, pairs that share no item are left out. */
  pairs: RaterPair[];
  /** Most often confused first. */
  confused: ConfusedOptions[];
  byRater: RaterAgreement[];
  dawidSkene: Section<DawidSkene>;
}

/** How blind labels changed after their rater was shown the verdicts. Each `count` is of labels. */
export interface Anchoring {
  revealed: Count;
  revised: Count;
  /** Labels that differed from some judge's answer. */
  differed: Count;
  /** Of `differed`, revised to a judge's answer. */
  toward: Count;
  /** Labels that matched some judge, and were revised to an answer that no judge gave. */
  away: Count;
  /** `toward` out of `differed`. */
  rate: Share;
  byRater: { rater: string; rate: Share }[];
  byJudge: { judge: string; rate: Share }[];
}
