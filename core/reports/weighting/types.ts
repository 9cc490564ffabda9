import type { Inclusion } from '../../stats/inclusion.ts';
import type { Entry } from '../data/population.ts';
import type { Sampling } from '../types.ts';
import type { Factor } from './factors.ts';

/** How one question's labels stand for the report's items, where chances were unequal. */
export interface Weighting {
  /** By position in `Dataset.items`. Empty while no sample has a label in every stratum. */
  inclusions: Map<number, Inclusion>;
  /** The same for agreement, which also allows for each plan's own share of overlapped items. */
  whereShared: Map<number, Inclusion>;
  /** The samples that can be used so far are simple random ones, which need no weights. */
  isUniform: boolean;
  /** The queues whose labels cannot be used yet. */
  waiting: Set<string | null>;
  sampling: Omit<Sampling, 'weighted'>;
}

/** What some labelled items stand for, now that they have been compared with the others. */
export interface Balance {
  labelled: Entry[];
  /** What they differ from the others by, which `inclusions` makes up for. */
  differsBy: Factor[];
  /** By position in `Dataset.items`. Null where the design's weights stand, or none are needed. */
  inclusions: Map<number, Inclusion> | null;
  /** In place of those, where steps have weights of their own. By position in `QuestionData.units`. */
  byStep?: Map<number, Inclusion>;
  isImported: boolean;
  /** No weights can make them stand for all of the items. */
  isPartial: boolean;
  /** The items that no label stands for, where it is known which they are, by what they share. */
  unsampled: Map<string, Entry[]>;
  /** All of those, by position. */
  leftOut: ReadonlySet<number>;
  /** Imported labels that are uneven, but not clearly so. `Population.isWary` weights them. */
  isSuspect: boolean;
  /** They were declared to be chosen by their true answers, or their uneven verdicts could come from that. */
  mayBeEnriched: boolean;
}
