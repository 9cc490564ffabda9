import { counted } from '../util/plural.ts';

export type SplitPart = 'development' | 'test';

/** The metadata field by which a report can keep to one part. */
export const SPLIT_FIELD = 'Judge split';

export interface SplitSummary {
  /** Trajectories in each part. */
  development: number;
  test: number;
  /** `overlapping` counts the test tasks that have a near-duplicate in development. */
  tasks: Record<SplitPart | 'overlapping', number>;
  /** The share of tasks that was asked for. */
  testShare: number;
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

/** A test share within this much of the one asked for needs no remark. */
const NEAR_SHARE = 0.05;

/** Where a split falls short of what was asked for. Usually there is nothing to say. */
export function splitCautions({ tasks, testShare }: SplitSummary): string[] {
  const total = tasks.test + tasks.development;
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  const cautions: string[] = [];
  if (tasks.overlapping > 0) {
    cautions.push(
      `${tasks.overlapping.toLocaleString('en')} of ${counted(tasks.test, 'test task')} ${tasks.overlapping === 1 ? 'has' : 'have'} a near-duplicate in development, so test figures may flatter a tuned judge. No task moves once it has a part.`,
    );
  }
  if (Math.abs(tasks.test - testShare * total) > Math.max(1, NEAR_SHARE * total)) {
    cautions.push(
      `Test has ${percent(tasks.test / total)} of the tasks, and not the ${percent(testShare)} asked for, because near-duplicates stay together and no task moves.`,
    );
  }
  return cautions;
}
