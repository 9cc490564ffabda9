import type { Estimate, Share } from './estimate.ts';

/** How the items behind a rate came to be labelled. `census` means that all of them were. */
export type SampleDesign =
  'census' | 'random' | 'stratified' | 'validation' | 'hand-picked' | 'unknown';

/** It describes the items that this judge answered, which are `raw.total`. */
export interface JudgeRate {
  judge: string;
  /** The share that the judge flagged, with no correction. */
  raw: Share;
  corrected: Estimate;
  /** Null when the design allows no correction. With `census` the labels need none. */
  method: 'census' | 'ppi++' | 'design-weighted-ppi++' | 'rogan-gladen' | null;
  /** The weight that PPI++ gave the judge, where 0 is humans only. */
  lambda: number | null;
  labelled: number;
  unlabelled: number;
  /** The estimate or an end of its interval fell outside 0 to 1, and was moved in. */
  clipped: boolean;
  /** Under 30 labels in either class, where the interval covers less than it claims. */
  provisional: boolean;
  /** Strata with a fifth of the weight or more and no judge error: their variance may be missed. */
  errorFreeStrata: string[];
}

/** The rate of one option: the positive one of a binary question, and each one of any other. */
export interface TrueRate {
  option: string;
  design: SampleDesign;
  /** The items of the sample that have a reference, and those among them with this option. */
  labelled: number;
  positives: number;
  /** Labelled items with no reference, as after a tie. No rate here describes them. */
  undecided: number;
  /** Weighted if the design is. Undefined where the sample does not stand for the rest. */
  humanOnly: Estimate;
  judges: JudgeRate[];
}
