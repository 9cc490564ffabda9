import { flushDrafts } from '../labels/sessions.ts';

/** The risk in removing a plan or a queue. */
export const UNMERGED_LABELS =
  'If it has gone out in packets, raters may have labels that you have not merged. Those would be kept, and would count in no headline figure unless you made the same plan again.';

/** For a change that can move a rater to another item: their draft is saved first. */
export async function changeStudy<Result>(change: () => Promise<Result>): Promise<Result> {
  await flushDrafts();
  return change();
}
