import { counted } from '../plural.ts';

export type Part = 'development' | 'test';

/** The metadata field by which a report can keep to one part. */
export const SPLIT_FIELD = 'Judge split';

export interface SplitSummary {
  /** Trajectories in each part. */
  development: number;
  test: number;
  /** Each time that a version's test figures were opened, oldest first. */
  openings: { judge: string; version: string; openedAt: string }[];
  /** Versions that have verdicts, and whose test verdicts every report leaves out. */
  covered: { judge: string; version: string }[];
}

export interface ReportedSplit extends SplitSummary {
  /** The `covered` versions, by the names that a report gives them. */
  developmentOnly: string[];
}

/** The more often test figures are seen, the less they prove, so whatever shows them says this. */
export function describeOpenings({ openings }: SplitSummary): string {
  return openings.length === 0
    ? 'Test figures have never been opened.'
    : `Test figures have been opened for ${counted(openings.length, 'version')}, counting any that ran before the split.`;
}
