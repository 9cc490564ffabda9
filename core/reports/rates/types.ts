import type { Estimate, Share } from '../estimates/types.ts';

/** How the items behind a rate came to be labelled. `census` means that all of them were. */
export type SampleDesign =
  'census' | 'random' | 'stratified' | 'validation' | 'hand-picked' | 'unknown';

/** A queue that was drawn by chance, within the report's filters. */
export interface DrawnSample {
  name: string;
  /**
   * A sample with no strata has one with a null name. `size` is an estimate if a filter cuts the
   * stratum.
   */
  strata: { name: string | null; size: number; drawn: number; labelled: number }[];
}

/** The design behind a question's figures. It counts trajectories. */
export interface Sampling {
  /**
   * Which of the agreement and judge figures are weighted. Counts never are. With `agreement`, every
   * item has a reference. With `none`, the options forbid it, or no weighted sample is usable yet.
   */
  weighted: 'all' | 'agreement' | 'none';
  /** The samples that are pooled. */
  samples: DrawnSample[];
  /** The samples that are left out until each of their strata has a label. */
  waiting: DrawnSample[];
  /** The labelled items of `samples`, and the sum of their weights. */
  items: number;
  standsFor: number;
  /** Kish's effective sample size. */
  effectiveItems: number;
  /**
   * False if the samples were drawn from only some of the report's items, as before a later import.
   */
  covers: boolean;
  /**
   * Practice and example items, which could not be drawn. They are counted over the whole study.
   */
  setAside: number;
}

/** The labelled items turned out to differ from the others, so they are weighted to match. */
export interface Reweighting {
  /** Such as "run" or "guard’s verdict". */
  differsBy: string[];
  /** False if the options turn weighting off, so that only the rates are weighted. */
  weighted: boolean;
  standsFor: number;
  /** Kish's effective sample size. */
  effectiveItems: number;
  /**
   * The labelled items may have been chosen by their true answers, which the intervals allow for.
   */
  mayBeEnriched: boolean;
}

export interface JudgeRate {
  judge: string;
  /** The share of the judge's answers that are flags, with no correction. */
  raw: Share;
  /** The corrected rate among all the items, including those on which the judge failed. */
  corrected: Estimate;
  /** Null when the design allows no correction. With `census` the labels need none. */
  method: 'census' | 'ppi++' | 'design-weighted-ppi++' | 'rogan-gladen' | null;
  /** The weight that PPI++ gave the judge, where 0 is humans only. */
  lambda: number | null;
  labelled: number;
  unlabelled: number;
  /** The estimate or an end of its interval fell outside 0 to 1, and was clipped. */
  clipped: boolean;
  /** Under 30 labels in either class. */
  provisional: boolean;
  /** Strata with a fifth of the weight or more and no judge error. */
  errorFreeStrata: string[];
}

/**
 * The rate of one option. A binary question has one for its positive option, and others one for
 * each option.
 */
export interface TrueRate {
  option: string;
  design: SampleDesign;
  /**
   * Whether the rate is weighted, by the design or because the labelled items differ from the
   * others.
   */
  weighted: boolean;
  /** The items of the sample that have a reference, and those among them with this option. */
  labelled: number;
  positives: number;
  /** Items of the sample with no reference, as after a tie or a skip. The intervals allow for them. */
  undecided: number;
  /** Weighted if the design is. Undefined where the sample does not stand for the rest. */
  humanOnly: Estimate;
  judges: JudgeRate[];
}
