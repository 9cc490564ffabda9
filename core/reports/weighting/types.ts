import type { Inclusion } from '../../stats/inclusion.ts';
import type { Entry } from '../data/population.ts';
import type { Sampling } from '../rates/types.ts';
import type { Factor } from './factors.ts';

/** How one question's labels stand for the report's items, where chances were unequal. */
export interface Weighting {
  /** By position in `Dataset.items`. Empty while no sample has a label in every stratum. */
  inclusions: Map<number, Inclusion>;
  /**
   * The inclusions for agreement, which also allow for each plan's own share of overlapped items.
   */
  whereShared: Map<number, Inclusion>;
  /** The samples that can be used so far are simple random samples, which need no weights. */
  isUniform: boolean;
  /** The queues whose labels cannot be used yet. */
  waiting: Set<string | null>;
  sampling: Omit<Sampling, 'weighted'>;
}

/** What some labelled items stand for, now that they have been compared with the others. */
export interface Balance {
  labelled: Entry[];
  /**
   * The factors by which the labelled items differ from the others, which `inclusions` corrects.
   */
  differsBy: Factor[];
  /** By position in `Dataset.items`. Null where the design's weights stand, or none are needed. */
  inclusions: Map<number, Inclusion> | null;
  /** Replaces `inclusions` if steps have their own weights. By position in `QuestionData.units`. */
  byStep?: Map<number, Inclusion>;
  isImported: boolean;
  /** No weights can make the labelled items stand for all of the items. */
  isPartial: boolean;
  /** The items that no label stands for, if they are known, keyed by what they have in common. */
  unsampled: Map<string, Entry[]>;
  /** The positions of all the `unsampled` items. */
  leftOut: ReadonlySet<number>;
  /** Imported labels are slightly unbalanced. `Population.isWary` weights them. */
  isSuspect: boolean;
  /**
   * The items were declared to be chosen by their true answers, or their unbalanced verdicts
   * suggest so.
   */
  mayBeEnriched: boolean;
}
